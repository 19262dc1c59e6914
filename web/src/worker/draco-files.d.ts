/** The package's own entry would bring its encoder along. */
declare module "draco3d/draco_decoder_nodejs.js" {
  const createDecoder: import("draco3d").DracoDecoderModule;
  export default createDecoder;
}

/** The build copies the file, and gives its path. */
declare module "draco3d/draco_decoder.wasm" {
  const path: string;
  export default path;
}
