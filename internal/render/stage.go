package render

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"gnomon/internal/render/pass"
	"gnomon/internal/tiling/lru"
	"gnomon/scene"
	"gnomon/scene/bvh"
	"gnomon/shadows"
)

// Staged says how far Stage got.
type Staged int

// A frame cannot be drawn yet, or has coarser meshes in the place of some, or is as it was asked for.
const (
	Unready Staged = iota
	Rough
	Exact
)

// graceMs after its deadline, staging stops building even coarse meshes.
const graceMs = 2

// staging is the state of one call to Stage.
type staging struct {
	*Renderer
	// eye is the origin of the draws that are being staged.
	eye        *mgl64.Vec3
	timeLeftMs func() float64
	reached    Staged
}

// Stage turns a frame's selections into draw lists, and builds the meshes that they lack while there is time.
func (r *Renderer) Stage(frame *Frame, timeLeftMs func() float64) Staged {
	s := staging{r, &frame.View.Eye, timeLeftMs, Exact}
	r.frame = frame
	r.gpu.Instances.Items = r.gpu.Instances.Items[:0]
	r.gpu.Models.Instances.Items = r.gpu.Models.Instances.Items[:0]
	r.gpu.Trees.BeginStaging()

	s.setFeatures(&r.features, frame.Visible.Clusters[0], allFaces)
	r.features.Trees = r.treeDraws(frame.Visible.Clusters[0], frame.View)
	s.setTerrain()
	for i := range r.views {
		s.setSunCasters(&r.views[i].View, &frame.ShadowViews[i])
		r.setFoliage(i)
	}
	s.eye = &frame.View.Eye
	s.setLampCasters()
	if r.adjustLODBias(s.reached == Exact) {
		s.reached = min(s.reached, Rough)
	}
	endFrame(r.patchMeshes, patchMeshBudgetBytes, r.spareShare)
	endFrame(r.heights, heightsBudgetBytes, r.spareShare)
	r.staged = s.reached
	return s.reached
}

// endFrame trims a cache to a share of its budget, but leaves room for a view to sway.
func endFrame[V any](cache *lru.Cache[uint64, V], budgetBytes int, share float64) {
	cache.SetBudget(max(int(share*float64(budgetBytes)), cache.UsedBytes()+budgetBytes/8))
	cache.EndFrame()
}

// allows reports whether there is time for work of some quality, and lowers the frame's quality if not.
func (s *staging) allows(work Staged) bool {
	if leftMs := s.timeLeftMs(); leftMs < -graceMs {
		s.reached = Unready
	} else if leftMs < 0 {
		s.reached = min(s.reached, Rough)
	}
	return s.reached >= work
}

// setSunCasters gives a shadow view its casters, in the form that its technique needs.
func (s *staging) setSunCasters(to *pass.View, sun *ShadowView) {
	clear(to.BVHs)
	to.BVHs = to.BVHs[:0]
	to.Horizons.Clear()
	if !sun.Used {
		return
	}
	lists := sun.Cascades.Lists()
	to.Setup = &sun.Cascades
	s.eye = &to.Setup.View().Eye
	to.Patches = sun.Casters.Patches[:lists]
	technique := to.Setup.Settings.Technique.Descriptor()
	allBVHs := technique.Casters == shadows.AllBVHs
	if technique.Casters != shadows.Meshes {
		s.addBVHs(to, slices.Concat(sun.Casters.Clusters[:lists]...), allBVHs)
	}
	if technique.Layout == shadows.NoMaps {
		return
	}
	faces := wallFaces
	if allBVHs {
		faces = noFaces
	} else if to.Setup.Settings.DrawsFronts() {
		faces = allFaces
	}
	for i := range lists {
		if to.Setup.Sweeps {
			s.setFeatures(&to.Draws[i], sun.Casters.Clusters[i], faces)
			s.setHorizon(to, i)
		} else {
			s.setCasters(&to.Draws[i], &sun.Casters, i, faces)
		}
		to.Draws[i].CutoutsOnly = allBVHs
	}
}

// addBVHs lists the BVH of each instance in some clusters and, withPrisms, that of each tile's prisms.
func (s *staging) addBVHs(to *pass.View, clusters []SelectedCluster, withPrisms bool) {
	listed := map[any]bool{}
	for _, cluster := range clusters {
		held := s.tiles[cluster.Tile]
		for i := 0; held.instances != nil && i < len(held.instances[cluster.Index]); i++ {
			instance := held.widened(held.instances[cluster.Index][i])
			if !listed[instance] && (instance.Mesh.HasBVH() || s.allows(Exact)) {
				listed[instance] = true
				to.BVHs = append(to.BVHs, bvh.Instance{Mesh: instance.Mesh.BVH(), Pose: instance.Pose})
			}
		}
		if !withPrisms || held.prisms == nil || listed[held] {
			continue
		}
		listed[held] = true
		if held.bvh.Mesh == nil && s.allows(Exact) {
			held.bvh = cluster.Tile.PrismBVH()
		}
		if held.bvh.Mesh != nil && len(held.bvh.Nodes) > 0 {
			to.BVHs = append(to.BVHs, held.bvh)
		}
	}
}

// setLampCasters includes roofs, which face away from a lamp beneath them.
func (s *staging) setLampCasters() {
	s.lamps.draws = s.lamps.draws[:0]
	for i := range s.frame.Lamps {
		lamp := &s.frame.Lamps[i]
		for face := range lamp.Faces {
			var list pass.DrawList
			s.setCasters(&list, &lamp.Casters, face, allFaces)
			list.Trees = s.treeDraws(lamp.Casters.Clusters[face], &lamp.Faces[face])
			s.lamps.draws = append(s.lamps.draws, list)
		}
	}
}

func (s *staging) setCasters(list *pass.DrawList, casters *Selection, view int, faces prismFaces) {
	s.setFeatures(list, casters.Clusters[view], faces)
	list.Meshes = s.appendPatches(list.Meshes, casters.Patches[view], true)
}

func (s *staging) addInstance(origin *mgl64.Vec3) uint32 {
	originM := mgl32.Vec3{float32(origin[0] - s.eye[0]), float32(origin[1] - s.eye[1]), float32(origin[2] - s.eye[2])}
	return s.gpu.Instances.Add(pass.Instance{OriginM: originM})
}

// prismFaces says which faces of prisms a pass draws.
type prismFaces int

const (
	noFaces prismFaces = iota
	wallFaces
	allFaces
)

// setFeatures fills a list with the draws of some clusters. The clusters of one tile follow each other.
func (s *staging) setFeatures(list *pass.DrawList, clusters []SelectedCluster, faces prismFaces) {
	list.Meshes = list.Meshes[:0]
	list.Models = list.Models[:0]
	for len(clusters) > 0 {
		count := 1
		for count < len(clusters) && clusters[count].Tile == clusters[0].Tile {
			count++
		}
		held := s.tiles[clusters[0].Tile]
		if held.prisms != nil && faces != noFaces {
			draw := pass.Draw{Mesh: held.prisms, Instance: s.addInstance(&held.origin)}
			list.Meshes = appendSpans(list.Meshes, draw, held.walls, clusters[:count])
			if faces == allFaces {
				list.Meshes = appendSpans(list.Meshes, draw, held.roofs, clusters[:count])
			}
		}
		for i := 0; held.instances != nil && i < count; i++ {
			instances := held.instances[clusters[i].Index]
			list.Models = s.gpu.Models.AppendDraws(list.Models, instances, clusters[i].Shadows, *s.eye)
		}
		clusters = clusters[count:]
	}
}

// appendSpans adds the clusters' spans of a draw's mesh. Spans that follow each other make one draw.
func appendSpans(draws []pass.Draw, d pass.Draw, spans []scene.Span, clusters []SelectedCluster) []pass.Draw {
	for _, cluster := range clusters {
		span := spans[cluster.Index]
		d.FirstIndex, d.IndexCount = d.Mesh.FirstIndex+span.First, span.Count
		last := len(draws) - 1
		if last >= 0 && draws[last].Mesh == d.Mesh && draws[last].FirstIndex+draws[last].IndexCount == d.FirstIndex {
			draws[last].IndexCount += span.Count
		} else {
			draws = append(draws, d)
		}
	}
	return draws
}
