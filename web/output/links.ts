// Looks up which lines of the output and of its sources belong together.
import type { Link, RenderedOutput } from "../../crates/protocol/src/types";

export interface Place {
  file: string;
  line: number;
}

export class Links {
  readonly #files: string[];
  readonly #links: Link[];

  constructor(output?: RenderedOutput) {
    this.#files = output?.files ?? [];
    this.#links = output?.links ?? [];
  }

  #placeOf({ file, first_line }: Link): Place {
    return { file: this.#files[file] ?? "", line: first_line };
  }

  /** Where a line of the output comes from, each place once. */
  sourcesOf(line: number): Place[] {
    const places = this.#links.filter((link: Link) => link.line === line).map((link: Link) => this.#placeOf(link));
    return [...new Map(places.map((place: Place) => [JSON.stringify(place), place])).values()];
  }

  /** Where one character of the output comes from. One before the line's first link counts as a part of that. */
  sourceAt(line: number, column: number): Place | undefined {
    const links = this.#links.filter((link: Link) => link.line === line);
    const link = links.findLast((link: Link) => link.column <= column) ?? links[0];
    return link && this.#placeOf(link);
  }

  /** The lines of the output that come from a line of `file` or, without one, from any. */
  outputOf(file: string, line?: number): number[] {
    const index = this.#files.indexOf(file);
    const hasLine = (link: Link): boolean => line === undefined || (link.first_line <= line && line <= link.last_line);
    return this.#links.filter((link: Link) => link.file === index && hasLine(link)).map((link: Link) => link.line);
  }

  /** The lines of `file` that have an error and print something. */
  errorsIn(file: string): number[] {
    const index = this.#files.indexOf(file);
    return this.#links.filter((link: Link) => link.file === index && link.has_error).map((link) => link.first_line);
  }

  /** The lines of the output that come from a line with an error. */
  faultyLines(): number[] {
    return this.#links.filter((link: Link) => link.has_error).map((link: Link) => link.line);
  }
}
