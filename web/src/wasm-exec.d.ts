/** The runtime support that comes with the Go toolchain; the build points this name at it. */
declare module "wasm_exec" {}

declare class Go {
  importObject: WebAssembly.Imports;
  run(instance: WebAssembly.Instance): Promise<void>;
}
