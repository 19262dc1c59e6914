package shadows

// Raytraced traces shadow rays through the meshes and the height grids. It is the reference, and the slowest.
const Raytraced Technique = "raytraced"

// UploadForRays puts the casters where the lighting pass can trace them.
const UploadForRays Pass = "upload for rays"

var raytraced = Descriptor{
	Name: Raytraced, Layout: NoMaps, Casters: AllBVHs, TracesRays: true,
	Passes: []Pass{UploadForRays}, Shader: "raytraced",
}
