// A text as a share link carries it: UTF-8, zlib (whose checksum shows a link that was cut), then base64url.

export async function pack(text: string): Promise<string> {
  const packed = new Blob([text]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte: number) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** Gives nothing as soon as the text grows past `maxBytes`, and rejects what is damaged. */
export async function unpack(payload: string, maxBytes: number): Promise<string | undefined> {
  const binary = atob(payload.replaceAll("-", "+").replaceAll("_", "/"));
  // The input goes in small pieces, because each is unpacked whole and may grow a thousandfold.
  const pieces = (binary.match(/.{1,4096}/gs) ?? []).values();
  const packed = new ReadableStream<BufferSource>({
    pull(stream): void {
      const piece = pieces.next();
      if (piece.done) stream.close();
      else stream.enqueue(Uint8Array.from(piece.value, (byte: string) => byte.charCodeAt(0)));
    },
  });
  const reader = packed.pipeThrough(new DecompressionStream("deflate")).getReader();
  const decoder = new TextDecoder("utf-8", { fatal: true });
  let text = "";
  let size = 0;
  for (;;) {
    const { done, value } = await reader.read();
    if (done) return text + decoder.decode();
    size += value.length;
    if (size > maxBytes) return undefined;
    text += decoder.decode(value, { stream: true });
  }
}
