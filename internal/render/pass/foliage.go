package pass

import (
	"math"

	"gnomon/globe"
	"gnomon/internal/render/gpu"
	"gnomon/scene"
	"gnomon/wgsl"
)

// The foliage grid, which wgsl/shadow/foliage_grid.wgsl describes.
const (
	foliageCellM    = 5
	foliageGridSide = 1024
	blockWords      = 16
	crownWords      = 5
	emptyGridWords  = foliageGridSide*foliageGridSide + blockWords
	maxFoliageWords = maxPoolBytes / 4
	// maxFoliageRuns is WebGPU's default limit on the workgroups of a dispatch.
	maxFoliageRuns = 65535
)

// Foliage is the trees that shade a shadow view. They are in no shadow map. A compute pass sorts them into a grid in
// light space, and the lighting pass tests each pixel's ray against those in its cell.
type Foliage struct {
	treeRuns
	gridWords, leftOut int
	stagings           int
	// grid is nil unless the frame has filled it.
	grid *stored
}

// listing is one staging of a Foliage.
type listing struct {
	foliage *Foliage
	staging int
}

// maxGridWords returns the most that a tree takes in the grid, under any sun.
func maxGridWords(tree *scene.PlantedTree) int {
	cells := func(lengthM float64) int { return int(lengthM/foliageCellM) + 2 }
	links := cells(tree.WidthM) * cells(math.Hypot(tree.WidthM, tree.HeightM+scene.RootM)+tree.TrunkRadiusM)
	return blockWords * Batches(links, blockWords-crownWords)
}

// Clear empties the list.
func (f *Foliage) Clear() {
	f.runs = f.runs[:0]
	f.gridWords = emptyGridWords
	f.leftOut = 0
	f.stagings++
}

// Add lists a cluster's trees as they are on a day. Each counts once, however many cascades select it.
func (f *Foliage) Add(c *TreeCluster, camera *globe.View, day scene.YearDay) {
	this := listing{f, f.stagings}
	switch {
	case c.listedIn == this:
	case f.gridWords+c.gridWords > maxFoliageWords || len(f.runs)+Batches(c.count, treesPerRun) > maxFoliageRuns:
		f.leftOut += c.count
	default:
		f.runs = appendRun(f.runs, c.run(camera, day), treesPerRun)
		f.gridWords += c.gridWords
	}
	c.listedIn = this
}

func (f *Foliage) casts() bool { return len(f.runs) > 0 }

// binningKey is that of the pipeline of FoliagePass.
type binningKey struct{}

func binningPipeline() gpu.PipelineDescriptor {
	shader := wgsl.Shader{File: "shadow/foliage_binning"}
	return gpu.PipelineDescriptor{Shader: shader, Compute: "bin", Layouts: AfterFrame(binningLayout)}
}

// FoliagePass fills the view's grid, if any tree casts.
func (v *View) FoliagePass() {
	f := &v.Foliage
	f.grid = nil
	if !f.casts() {
		return
	}
	v.LeftOut += f.leftOut
	grid := v.roomyBuffer("foliage", 4*f.gridWords)
	f.write(v.Context, &v.Store, grid)
	f.grid = grid
	v.budgetPass(f.gridWords)
	v.ClearBuffer(grid.buffer)
	v.BeginComputePass()
	v.SetPipeline(Pipeline(v.Context, binningKey{}, binningPipeline))
	v.SetBindGroup(0, v.frameGroup)
	v.SetBindGroup(1, f.group)
	v.Dispatch(len(f.runs), 1, 1)
	v.End()
}
