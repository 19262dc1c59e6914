package render

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"gnomon/internal/raw"
	"gnomon/internal/render/gpu"
	"gnomon/wgsl"
)

// batch is Batch in wgsl/logpsm_raster.wgsl: the triangles of one workgroup.
type batch struct {
	originM                                       mgl32.Vec3
	triangles, firstIndex, baseVertex, indexBytes uint32
	_                                             uint32
}

const (
	batchTriangles = 16
	// maxWorkgroups is WebGPU's default limit on a dispatch.
	maxWorkgroups = 65535
	maxBatches    = min(maxWorkgroups, maxLongTriangles/batchTriangles)
)

// appendBatches cuts a run of triangles into batches.
func appendBatches(batches []batch, run batch) []batch {
	for run.triangles > 0 {
		next := run
		next.triangles = min(run.triangles, batchTriangles)
		batches = append(batches, next)
		run.triangles, run.firstIndex = run.triangles-next.triangles, run.firstIndex+3*next.triangles
	}
	return batches
}

// rasteriseLogarithmic fills the map in compute passes, one for each buffer of meshes.
func (s *side) rasteriseLogarithmic() {
	if s.plan.Maps() == 0 || !s.casts(0) {
		return
	}
	mapSize := s.plan.Settings.MapSize
	texels := s.own.buffer("texels", 4*mapSize*mapSize, gpu.BufferStorage|gpu.BufferCopyDst).object
	s.device.ClearBuffer(texels)
	solidInputs, solids := s.solidInputs()

	batchesIn := map[gpu.Handle][]batch{}
	for _, d := range s.draws[0].meshes {
		batchesIn[d.mesh.page.buffer] = appendBatches(batchesIn[d.mesh.page.buffer], batch{
			originM: s.instances[d.instance].originM, triangles: d.indexCount / 3, firstIndex: d.firstIndex,
			baseVertex: uint32(d.mesh.slots.first), indexBytes: uint32(d.mesh.indexBytes),
		})
	}
	for i, placed := range solids {
		pool := solidInputs[0].resource
		batchesIn[pool] = appendBatches(batchesIn[pool], batch{triangles: uint32(len(placed.Triangles)), baseVertex: uint32(i)})
	}
	r := recipe{files: []string{"solids", "logpsm_raster"}, compute: "rasterise"}
	r.constants = wgsl.Constants{"DRAWS_FRONTS": s.plan.Settings.DrawsFronts()}
	for meshes, all := range batchesIn {
		for batches := range slices.Chunk(all, maxBatches) {
			inputs := slices.Concat(solidInputs, []input{{2, readBuffer, meshes}, {3, readBuffer, s.upload(raw.Bytes(batches), gpu.BufferStorage)}, {4, writableBuffer, texels}})
			s.compute(r, inputs, [3]int{len(batches), 1, 1}, len(batches)*batchTriangles*longTriangleTaps)
			for _, b := range batches {
				s.counts.Triangles += int(b.triangles)
			}
		}
	}
	s.copyIntoMap([]input{{0, readBuffer, texels}})
}

func (s *side) copyIntoMap(inputs []input) {
	format := s.maps.shape.format
	s.device.BeginRenderPass(0, s.maps.layerViews[0])
	s.device.SetPipeline(s.pipelines.lazily("logpsm_copy "+format, func() recipe {
		return recipe{files: []string{"screen", "logpsm_copy"}, groups: gpu.List{s.pipelines.inputLayout(inputs)}, writesDepth: true, depth: keepNearest(format)}
	}))
	s.device.SetBindGroup(0, s.uniforms.frameGroup)
	s.bindInputs(1, inputs)
	s.drawScreen()
	s.device.End()
}
