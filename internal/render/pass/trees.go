package pass

import (
	"math/bits"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"gnomon/globe"
	"gnomon/internal/raw"
	"gnomon/internal/render/gpu"
	"gnomon/scene"
)

// treesPerRun is the most trees that one run has.
const treesPerRun = 64

// Trees keeps the trees of all tiles in one buffer, so that one draw or dispatch can reach any of them. A frame names
// the ones that it needs by runs.
type Trees struct {
	records  []treeRecord
	clusters []*TreeCluster
	// removed counts the records that no cluster uses any more, and uploaded those that the buffer has.
	removed, uploaded int
	buffer            *stored

	drawn   treeRuns
	atLevel [len(treeLevels)][]treeRun
}

// TreeCluster is the trees of a scene.Cluster. Once they are removed, it lets go of that.
type TreeCluster struct {
	*scene.Cluster
	first, count int
	// gridWords is the most that they take in a foliage grid.
	gridWords int
	// listedIn is the list of casters that last took them.
	listedIn listing
}

// treeRun is some trees of a cluster. wgsl/common/tree.wgsl explains the fields.
type treeRun struct {
	originM mgl32.Vec3
	first   uint32
	up      mgl32.Vec3
	count   uint32
	day     uint32
	_       [3]uint32
}

// Add takes the trees of a cluster, and returns nil if it has none.
func (t *Trees) Add(cluster *scene.Cluster) *TreeCluster {
	first, gridWords := len(t.records), 0
	for i := range cluster.Features {
		if f := &cluster.Features[i]; f.Tree != nil {
			t.records = append(t.records, newTreeRecord(f, &cluster.Box))
			gridWords += maxGridWords(f.Tree)
		}
	}
	if first == len(t.records) {
		return nil
	}
	held := &TreeCluster{Cluster: cluster, first: first, count: len(t.records) - first, gridWords: gridWords}
	t.clusters = append(t.clusters, held)
	return held
}

// Bytes returns the GPU memory of the trees.
func (c *TreeCluster) Bytes() int { return c.count * len(raw.Of(&treeRecord{})) }

// Empty reports whether no tile has a tree.
func (t *Trees) Empty() bool { return len(t.records) == 0 }

// Remove undoes Add.
func (t *Trees) Remove(cluster *TreeCluster) {
	cluster.Cluster = nil
	t.removed += cluster.count
}

// BeginStaging forgets the last frame's runs. Records may move only now, so it closes the gaps once they are many.
func (t *Trees) BeginStaging() {
	t.drawn.runs = t.drawn.runs[:0]
	if 2*t.removed <= len(t.records) {
		return
	}
	t.clusters = slices.DeleteFunc(t.clusters, func(c *TreeCluster) bool { return c.Cluster == nil })
	var kept []treeRecord
	for _, c := range t.clusters {
		kept = append(kept, t.records[c.first:][:c.count]...)
		c.first = len(kept) - c.count
	}
	t.records = kept
	t.removed, t.uploaded = 0, 0
}

// writeTrees uploads the trees that are new, and the runs that the frame draws.
func (c *Context) writeTrees() {
	t := &c.Trees
	if t.Empty() {
		return
	}
	buffer := c.store.roomyBuffer("trees", len(raw.Bytes(t.records)))
	if buffer != t.buffer {
		t.buffer = buffer
		t.uploaded = 0
	}
	if t.uploaded < len(t.records) {
		c.WriteBuffer(buffer.buffer, len(raw.Bytes(t.records[:t.uploaded])), raw.Bytes(t.records[t.uploaded:]))
		t.uploaded = len(t.records)
	}
	if len(t.drawn.runs) > 0 {
		t.drawn.write(c, &c.store, nil)
	}
}

// roomyBuffer is Buffer with the size rounded up to a power of two, so that it seldom has to be created again.
func (s *Store) roomyBuffer(name string, bytes int) *stored {
	return s.sizedBuffer(name, 1<<bits.Len(uint(max(bytes, minPoolBytes)-1)))
}

// treeRuns is a list of runs, with the bind group through which a shader reads their trees.
type treeRuns struct {
	runs  []treeRun
	group gpu.BindGroup
	bound [3]*stored
}

var (
	treesLayout   = gpu.Layout{gpu.ReadOnlyBuffer, gpu.ReadOnlyBuffer}
	binningLayout = gpu.Layout{gpu.ReadOnlyBuffer, gpu.ReadOnlyBuffer, gpu.WritableBuffer}
)

// write uploads the runs, and binds them with the trees and with a foliage grid, unless that is nil.
func (r *treeRuns) write(c *Context, store *Store, grid *stored) {
	trees, runs := c.Trees.buffer, store.roomyBuffer("runs of trees", len(raw.Bytes(r.runs)))
	c.WriteBuffer(runs.buffer, 0, raw.Bytes(r.runs))
	buffers := [...]*stored{trees, runs, grid}
	switch {
	case buffers == r.bound:
	case grid == nil:
		c.rebind(&r.group, treesLayout, trees.buffer, runs.buffer)
	default:
		c.rebind(&r.group, binningLayout, trees.buffer, runs.buffer, grid.buffer)
	}
	r.bound = buffers
}

// run returns all the cluster's trees as one run, which may be too long.
func (c *TreeCluster) run(camera *globe.View, day scene.YearDay) treeRun {
	box := &c.Box
	return treeRun{
		originM: globe.Float32(box.Centre.Sub(camera.Eye)), up: globe.Float32(box.Axes.Up),
		first: uint32(c.first), count: uint32(c.count), day: uint32(day),
	}
}

// appendRun adds a run to a list, in pieces of at most maxCount trees. It lengthens the last where it can.
func appendRun(runs []treeRun, run treeRun, maxCount uint32) []treeRun {
	if n := len(runs) - 1; n >= 0 && runs[n].first+runs[n].count == run.first && runs[n].originM == run.originM {
		run.first = runs[n].first
		run.count += runs[n].count
		runs = runs[:n]
	}
	for end := run.first + run.count; run.first < end; run.first += maxCount {
		run.count = min(end-run.first, maxCount)
		runs = append(runs, run)
	}
	return runs
}
