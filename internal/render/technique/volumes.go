package technique

import (
	"slices"

	"gnomon/globe"
	"gnomon/internal/raw"
	"gnomon/internal/render/gpu"
	"gnomon/internal/render/pass"
	"gnomon/shadows"
	"gnomon/wgsl"
)

// countVolumes counts by depth failure (Everitt and Kilgard 2002): it counts the faces behind each pixel's surface,
// so the eye may be inside a volume. The view has no far plane to clip the volumes' ends.
func countVolumes(v *pass.View) {
	stencil := v.Target("stencil", gpu.Depth24Stencil8, v.WidthPx, v.HeightPx, 0)
	v.Inputs.Set(0, gpu.UintTexture, stencil.Texture)
	var in pass.Inputs
	pipeline := func(file string, counts bool) gpu.Pipeline {
		return pass.Pipeline(v.Context, file, func() gpu.PipelineDescriptor {
			return gpu.PipelineDescriptor{
				Shader: wgsl.Shader{File: file}, Layouts: in.Layouts(),
				Depth: stencil.Format, FragmentDepth: !counts, CountsDepthFails: counts,
			}
		})
	}
	v.BeginStencilPass(stencil.Views[0])
	v.Use(pipeline("shadow/volumes_depth", false), &in)
	v.DrawScreen()

	_, instances := bindBVHs(v, &in)
	counting := pipeline("shadow/volumes", true)
	v.Use(counting, &in)
	var indices []uint32
	for i, instance := range instances {
		indices = shadows.AppendVolume(indices[:0], instance.Mesh, globe.Float32(instance.Axes.Local(v.Setup.Light.Z)))
		for part := range slices.Chunk(indices, 3*maxLongTriangles) {
			if v.BudgetDraw(len(part) / 3 * longTriangleTaps) {
				v.Use(counting, &in)
			}
			v.SetIndexBuffer(v.Upload(raw.Bytes(part), gpu.Index), 4)
			v.DrawTriangles(uint32(len(part)), 1, 0, 0, uint32(i))
		}
	}
	v.End()
}
