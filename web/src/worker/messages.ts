/** What the page and the worker say to each other. */

export interface Request {
  id: number;
  /** An absolute URL, or the path of one of the files. */
  address: string;
  /** Those dropped on the page together, by their paths. */
  files: Map<string, File> | undefined;
}

export interface Reply {
  id: number;
  /** The encoded model, or what is wrong with it. */
  result: Uint8Array | string;
}
