package render

import (
	"slices"

	"gnomon/globe"
	"gnomon/internal/raw"
	"gnomon/internal/render/gpu"
	"gnomon/shadows"
)

// drawVolumes counts, in the stencil buffer, the volumes round each pixel's surface. It
// counts the faces behind that surface, not those in front, so the eye may be inside one
// (Everitt and Kilgard 2002). The view has no far plane to cut their ends off.
func (s *side) drawVolumes() {
	s.drawMaps()
	inputs, solids := s.solidInputs()
	stencil := s.own.texture("stencil", stencilFormat, s.frame.WidthPx, s.frame.HeightPx, 0)
	s.inputs = append(s.inputs, input{0, integerTexture, stencil.view})

	s.device.BeginStencilPass(stencil.layerViews[0])
	s.use(s.pipelines.lazily("volumes_depth", func() recipe {
		return recipe{files: []string{"screen", "surface", "receiver", "volumes_depth"}, groups: s.groupsWith(nil), writesDepth: true, depth: keepNearest(stencilFormat)}
	}), nil)
	s.drawScreen()

	counting := s.pipelines.lazily("volumes", func() recipe {
		return recipe{files: []string{"solids", "volumes"}, groups: s.groupsWith(inputs), depth: gpu.Dict{
			"format": stencilFormat, "depthWriteEnabled": false, "depthCompare": "greater",
			"stencilBack": gpu.Dict{"depthFailOp": "increment-wrap"}, "stencilFront": gpu.Dict{"depthFailOp": "decrement-wrap"},
		}}
	})
	s.use(counting, inputs)
	var indices []uint32
	for i, placed := range solids {
		indices = shadows.AppendVolume(indices[:0], placed.Mesh, globe.Float32(placed.Axes.Local(s.plan.Light.Z)))
		for part := range slices.Chunk(indices, 3*maxLongTriangles) {
			if s.budgetDraw(len(part) / 3 * longTriangleTaps) {
				s.use(counting, inputs)
			}
			s.device.SetIndexBuffer(s.upload(raw.Bytes(part), gpu.BufferIndex), 4)
			s.drawIndexed(uint32(len(part)), 0, 0, uint32(i))
		}
	}
	s.device.End()
}
