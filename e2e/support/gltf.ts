// Small glTF files. Each is a level sheet 10 m square and 10 m up, from its origin to the east and north.

import draco3d from "draco3d";
import { MeshoptEncoder } from "meshoptimizer/encoder";
import { PNG } from "pngjs";

const POSITIONS = new Float32Array([0, 10, 0, 10, 10, 0, 10, 10, -10, 0, 10, -10]);
const UVS = new Float32Array([0, 1, 1, 1, 1, 0, 0, 0]);
const INDICES = new Uint32Array([0, 1, 2, 0, 2, 3]);

const bytesOf = (array) => Buffer.from(array.buffer, array.byteOffset, array.byteLength);

/** Green, with its north-west quarter clear. */
function leafPicture() {
  const picture = new PNG({ width: 64, height: 64 });
  for (let texel = 0; texel < 64 * 64; texel++) {
    picture.data.writeUInt32BE(texel % 64 < 32 && texel < 32 * 64 ? 0 : 0x20c020ff, 4 * texel);
  }
  return PNG.sync.write(picture);
}

/** Returns the files of a .gltf by their names. edit may change the document, whose views are the parts. */
function sheet(parts, edit) {
  let byteOffset = 0;
  const padded = parts.map((part) => Buffer.concat([bytesOf(part), Buffer.alloc(-part.byteLength & 3)]));
  const document = {
    asset: { version: "2.0" },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0, TEXCOORD_0: 1 }, indices: 2, material: 0 }] }],
    accessors: [
      { bufferView: 0, componentType: 5126, count: 4, type: "VEC3" },
      { bufferView: 1, componentType: 5126, count: 4, type: "VEC2" },
      { bufferView: 2, componentType: 5125, count: 6, type: "SCALAR" },
    ],
    bufferViews: parts.map(({ byteLength }, index) => {
      byteOffset += padded[index].length;
      return { buffer: 0, byteOffset: byteOffset - padded[index].length, byteLength };
    }),
    buffers: [{ uri: "sheet.bin", byteLength: byteOffset }],
    materials: [{ alphaMode: "MASK", pbrMetallicRoughness: { baseColorTexture: { index: 0 } } }],
    textures: [{ source: 0 }],
    images: [{ uri: "my%20leaf.png" }],
  };
  edit(document);
  return {
    "sheet.gltf": Buffer.from(JSON.stringify(document)),
    "sheet.bin": Buffer.concat(padded),
    "my leaf.png": leafPicture(),
  };
}

export function plainSheet(edit = () => {}) {
  return sheet([POSITIONS, UVS, INDICES], edit);
}

export async function meshoptSheet() {
  await MeshoptEncoder.ready;
  const layouts = [
    { count: 4, byteStride: 12, mode: "ATTRIBUTES" },
    { count: 4, byteStride: 8, mode: "ATTRIBUTES" },
    { count: 6, byteStride: 4, mode: "TRIANGLES" },
  ];
  const parts = [POSITIONS, UVS, INDICES].map((array, index) =>
    MeshoptEncoder.encodeGltfBuffer(bytesOf(array), ...Object.values(layouts[index])),
  );
  return sheet(parts, (document) => {
    document.extensionsRequired = ["EXT_meshopt_compression"];
    document.buffers.push({ byteLength: 104 });
    document.bufferViews = document.bufferViews.map((view, index) => ({
      buffer: 1,
      byteLength: layouts[index].count * layouts[index].byteStride,
      extensions: { EXT_meshopt_compression: { ...view, ...layouts[index] } },
    }));
  });
}

export async function dracoSheet() {
  const draco = await draco3d.createEncoderModule({});
  const [builder, mesh, encoded] = [new draco.MeshBuilder(), new draco.Mesh(), new draco.DracoInt8Array()];
  builder.AddFacesToMesh(mesh, 2, INDICES);
  const attributes = {
    TEXCOORD_0: builder.AddFloatAttributeToMesh(mesh, draco.TEX_COORD, 4, 2, UVS),
    POSITION: builder.AddFloatAttributeToMesh(mesh, draco.POSITION, 4, 3, POSITIONS),
  };
  const length = new draco.Encoder().EncodeMeshToDracoBuffer(mesh, encoded);
  return sheet([Int8Array.from({ length }, (_, index) => encoded.GetValue(index))], (document) => {
    document.extensionsRequired = ["KHR_draco_mesh_compression"];
    document.meshes[0].primitives[0].extensions = { KHR_draco_mesh_compression: { bufferView: 0, attributes } };
    for (const accessor of document.accessors) delete accessor.bufferView;
  });
}
