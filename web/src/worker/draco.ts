import wasmPath from "draco3d/draco_decoder.wasm";
import createDecoder from "draco3d/draco_decoder_nodejs.js";

export interface DracoAttribute {
  id: number;
  componentType: number;
}

/** Draco's name and the size of each of glTF's component types. */
const TYPES = new Map<number, readonly [`DT_${"INT8" | "UINT8" | "INT16" | "UINT16" | "UINT32" | "FLOAT32"}`, number]>([
  [5120, ["DT_INT8", 1]],
  [5121, ["DT_UINT8", 1]],
  [5122, ["DT_INT16", 2]],
  [5123, ["DT_UINT16", 2]],
  [5125, ["DT_UINT32", 4]],
  [5126, ["DT_FLOAT32", 4]],
]);

const draco = await createDecoder({ wasmBinary: await (await fetch(wasmPath)).arrayBuffer() });

function copyOut(bytes: number, write: (pointer: number) => void): Uint8Array {
  const pointer = draco._malloc(bytes);
  write(pointer);
  const copy = draco.HEAPU8.slice(pointer, pointer + bytes);
  draco._free(pointer);
  return copy;
}

/** Returns a mesh's indices, and then the attributes asked for. */
export function decode(source: Uint8Array, attributes: DracoAttribute[]): Uint8Array[] {
  const decoder = new draco.Decoder();
  const buffer = new draco.DecoderBuffer();
  const mesh = new draco.Mesh();
  try {
    buffer.Init(new Int8Array(source.buffer), source.length);
    const status = decoder.DecodeBufferToMesh(buffer, mesh);
    if (!status.ok()) throw new Error(status.error_msg());
    const indexBytes = 3 * 4 * mesh.num_faces();
    return [
      copyOut(indexBytes, (pointer) => decoder.GetTrianglesUInt32Array(mesh, indexBytes, pointer)),
      ...attributes.map(({ id, componentType }) => {
        const attribute = decoder.GetAttributeByUniqueId(mesh, id);
        const type = TYPES.get(componentType);
        if (!type || !("ptr" in attribute && attribute.ptr)) throw new Error(`attribute ${id} is missing`);
        const bytes = mesh.num_points() * attribute.num_components() * type[1];
        return copyOut(bytes, (pointer) =>
          decoder.GetAttributeDataArrayForAllPoints(mesh, attribute, draco[type[0]], bytes, pointer),
        );
      }),
    ];
  } finally {
    for (const object of [mesh, buffer, decoder]) draco.destroy(object);
  }
}
