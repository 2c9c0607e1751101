// Where drafts are kept: in IndexedDB, which has room for whole repositories. The list is apart from the texts, so
// that it is read without them.

/** See `Entry` in web/src/site/drafts/store.rs. */
interface Entry {
  id: string;
  saved_at: number;
  title: string;
}

let connection: Promise<IDBDatabase> | undefined;

function database(): Promise<IDBDatabase> {
  connection ??= openDatabase();
  return connection;
}

function openDatabase(): Promise<IDBDatabase> {
  return new Promise((resolve: (database: IDBDatabase) => void, reject: (cause: unknown) => void) => {
    const request = indexedDB.open("manifix", 1);
    const forget = (): void => {
      connection = undefined;
    };
    request.onupgradeneeded = (): void => {
      request.result.createObjectStore("list", { keyPath: "id" });
      request.result.createObjectStore("drafts");
    };
    request.onsuccess = (): void => {
      // The browser closes it when the site's data is cleared.
      request.result.onclose = forget;
      resolve(request.result);
    };
    request.onerror = (): void => {
      forget();
      reject(request.error ?? new Error("The database did not open."));
    };
  });
}

/** Runs `work` in one transaction, and gives the result of the request that it returns once that has completed. */
async function transact<Result>(
  mode: IDBTransactionMode,
  work: (list: IDBObjectStore, drafts: IDBObjectStore) => IDBRequest<Result>,
): Promise<Result> {
  const transaction = (await database()).transaction(["list", "drafts"], mode);
  const request = work(transaction.objectStore("list"), transaction.objectStore("drafts"));
  // It is committed at once, because the page may be about to close.
  transaction.commit();
  return new Promise((resolve: (result: Result) => void, reject: (cause: unknown) => void) => {
    transaction.oncomplete = (): void => {
      resolve(request.result);
    };
    transaction.onabort = (): void => {
      reject(transaction.error ?? new Error("The transaction was aborted."));
    };
  });
}

/** As JSON, newest first. */
export async function listDrafts(): Promise<string> {
  const entries = await transact("readonly", (list: IDBObjectStore) => list.getAll() as IDBRequest<Entry[]>);
  return JSON.stringify(entries.sort((one: Entry, other: Entry) => other.saved_at - one.saved_at));
}

export function readDraft(id: string): Promise<unknown> {
  return transact("readonly", (_: IDBObjectStore, drafts: IDBObjectStore) => drafts.get(id));
}

export function writeDraft(entry: Entry, json: string): Promise<unknown> {
  return transact("readwrite", (list: IDBObjectStore, drafts: IDBObjectStore) => {
    list.put(entry);
    return drafts.put(json, entry.id);
  });
}

export function removeDraft(id: string): Promise<unknown> {
  return transact("readwrite", (list: IDBObjectStore, drafts: IDBObjectStore) => {
    list.delete(id);
    return drafts.delete(id);
  });
}
