package render

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/globe/terrain"
	"gnomon/internal/raw"
	"gnomon/internal/render/gpu"
	"gnomon/scene"
	"gnomon/scene/bvh"
	"gnomon/shadows"
)

// instance is what the shaders know of one draw.
type instance struct {
	originM mgl32.Vec3 // in eye space
	// A patch's corner and side in its grid and its picture, and a texel's side on the equator.
	inGrid, inImagery mgl32.Vec4
	// rugged is 1 for a patch of which some may face away from the sun.
	rugged uint32
	// inOverlay has a side of 0 where there is none.
	inOverlay mgl32.Vec3
}

type draw struct {
	mesh                      *Mesh
	firstIndex, indexCount    uint32
	instance                  uint32
	heights, imagery, overlay gpu.Handle
}

// patchMesh is a patch's mesh, with the parts of it that a view and a light draw.
type patchMesh struct {
	*Mesh
	seen, casting scene.Span
}

// Staged says how far Stage got.
type Staged int

// A frame cannot be drawn, or has stand-ins for some meshes, or is as asked for.
const (
	Unready Staged = iota
	Rough
	Exact
)

// occluderKey sets the meshes of ground that only casts apart from those of the same square as it is drawn.
const occluderKey = 1 << 7

// graceMs past its deadline, staging stops making even rough meshes.
const graceMs = 2

// staging is the state of one call to Stage.
type staging struct {
	*Renderer
	eye        *mgl64.Vec3
	timeLeftMs func() float64
	reached    Staged
}

// Stage turns a frame's selections into draws, making what they lack while there is time.
func (r *Renderer) Stage(frame *Frame, timeLeftMs func() float64) Staged {
	s := staging{r, &frame.View.Eye, timeLeftMs, Exact}
	r.frame, r.instances = frame, r.instances[:0]

	r.models.instances = r.models.instances[:0]

	visible := &frame.Visible
	s.setFeatures(&r.features, visible.Clusters[0], allFaces)
	r.terrain = s.addPatches(r.terrain[:0], visible.Patches[0], seen)
	for i, selected := range visible.Patches[0] {
		if s.reached != Unready {
			s.addLook(&r.terrain[i], selected.Patch, frame.Imagery[i], &frame.ShadowViews[Main].Cascades.Light.Z)
			s.addOverlay(&r.terrain[i], selected.Patch, frame.Overlays[i])
		}
	}
	for i := range r.sides {
		s.addSunCasters(&r.sides[i], &frame.ShadowViews[i])
	}
	s.addLampCasters(frame.Lamps)
	if r.adjustLooseness(s.reached == Exact) {
		s.reached = min(s.reached, Rough)
	}
	r.patchMeshes.EndFrame()
	r.heights.EndFrame()
	return s.reached
}

func (s *staging) addSunCasters(to *side, sun *ShadowView) {
	settings := &sun.Cascades.Settings
	clear(to.hierarchies)
	to.hierarchies = to.hierarchies[:0]
	if !sun.Used {
		return
	}
	technique := settings.Technique
	wholeTiles := technique == shadows.Raytraced || technique == shadows.Volumes
	if wholeTiles || technique == shadows.LogPSM {
		s.addHierarchies(to, slices.Concat(sun.Casters.Clusters[:sun.Cascades.Lists()]...), wholeTiles)
	}
	if technique == shadows.Raytraced {
		return
	}
	faces := wallFaces
	if technique == shadows.Volumes {
		faces = noFaces
	} else if settings.DrawsFronts() {
		faces = allFaces
	}
	for view := range sun.Cascades.Lists() {
		s.setCasters(&to.draws[view], &sun.Casters, view, faces)
		to.draws[view].cutoutsOnly = technique == shadows.Volumes
	}
}

// addHierarchies lists the BVH of each instance among some clusters and, withPrisms, that of each tile's prisms.
func (s *staging) addHierarchies(to *side, clusters []SelectedCluster, withPrisms bool) {
	listed := map[any]bool{}
	for _, cluster := range clusters {
		held := s.tiles[cluster.Tile]
		for i := 0; held.hasInstances && i < len(cluster.Features); i++ {
			if placed := cluster.Features[i].Instance; placed != nil && !listed[placed] {
				listed[placed] = true
				to.hierarchies = append(to.hierarchies, bvh.Instance{Mesh: placed.Mesh.BVH(), Pose: placed.Pose})
			}
		}
		if !withPrisms || held.Mesh == nil || listed[held] {
			continue
		}
		listed[held] = true
		if held.hierarchy.Mesh == nil && s.allows(Exact) {
			held.hierarchy = cluster.Tile.PrismBVH()
		}
		if held.hierarchy.Mesh != nil && len(held.hierarchy.Nodes) > 0 {
			to.hierarchies = append(to.hierarchies, held.hierarchy)
		}
	}
}

// addLampCasters takes roofs too: they face away from a lamp beneath them.
func (s *staging) addLampCasters(lamps []Lamp) {
	s.lamps.draws = s.lamps.draws[:0]
	for i := range lamps {
		for face := range lamps[i].Faces {
			var list drawList
			s.setCasters(&list, &lamps[i].Casters, face, allFaces)
			s.lamps.draws = append(s.lamps.draws, list)
		}
	}
}

func (s *staging) setCasters(list *drawList, casters *Selection, view int, faces prismFaces) {
	s.setFeatures(list, casters.Clusters[view], faces)
	list.meshes = s.addPatches(list.meshes, casters.Patches[view], casting)
}

// allows reports whether there is time for work of some quality, and lowers the frame's if not.
func (s *staging) allows(work Staged) bool {
	if leftMs := s.timeLeftMs(); leftMs < -graceMs {
		s.reached = Unready
	} else if leftMs < 0 {
		s.reached = min(s.reached, Rough)
	}
	return s.reached >= work
}

// adjustLooseness reports whether it changed. A step at most doubles the meshes, so it cannot swing.
func (r *Renderer) adjustLooseness(exact bool) bool {
	const loosest = 8
	switch share := r.patchMeshes.UsedShare(); {
	case share > 1 && r.looseness < loosest:
		r.looseness++
	case share < 0.5 && r.looseness > 0 && exact:
		r.looseness--
	default:
		return false
	}
	return true
}

func seen(mesh *patchMesh) scene.Span    { return mesh.seen }
func casting(mesh *patchMesh) scene.Span { return mesh.casting }

func (s *staging) addInstance(origin *mgl64.Vec3) uint32 {
	originM := mgl32.Vec3{float32(origin[0] - s.eye[0]), float32(origin[1] - s.eye[1]), float32(origin[2] - s.eye[2])}
	s.instances = append(s.instances, instance{originM: originM})
	return uint32(len(s.instances) - 1)
}

// prismFaces says which faces of prisms a pass draws.
type prismFaces int

const (
	noFaces prismFaces = iota
	wallFaces
	allFaces
)

// setFeatures fills a list with the draws of some clusters. The clusters of one tile follow each other.
func (s *staging) setFeatures(list *drawList, clusters []SelectedCluster, faces prismFaces) {
	list.meshes = list.meshes[:0]
	list.instances = list.instances[:0]
	for len(clusters) > 0 {
		count := 1
		for count < len(clusters) && clusters[count].Tile == clusters[0].Tile {
			count++
		}
		held := s.tiles[clusters[0].Tile]
		if held.Mesh != nil && faces != noFaces {
			instance := s.addInstance(&held.origin)
			list.meshes = appendSpans(list.meshes, held.Mesh, instance, held.walls, clusters[:count])
			if faces == allFaces {
				list.meshes = appendSpans(list.meshes, held.Mesh, instance, held.roofs, clusters[:count])
			}
		}
		for i := 0; held.hasInstances && i < count; i++ {
			list.instances = s.models.appendDraws(list.instances, clusters[i].Cluster, *s.eye)
		}
		clusters = clusters[count:]
	}
}

// appendSpans draws the clusters' spans of a mesh. Spans that follow each other make one draw.
func appendSpans(draws []draw, mesh *Mesh, instance uint32, spans []scene.Span, clusters []SelectedCluster) []draw {
	for _, cluster := range clusters {
		span := spans[cluster.Index]
		first := mesh.firstIndex + span.First
		if n := len(draws); n > 0 && draws[n-1].mesh == mesh && draws[n-1].firstIndex+draws[n-1].indexCount == first {
			draws[n-1].indexCount += span.Count
		} else {
			draws = append(draws, draw{mesh: mesh, firstIndex: first, indexCount: span.Count, instance: instance})
		}
	}
	return draws
}

func (s *staging) addPatches(draws []draw, patches []terrain.Selected, part func(*patchMesh) scene.Span) []draw {
	for _, selected := range patches {
		mesh := s.meshOf(selected.Patch, min(selected.Error+s.looseness, terrain.Coarsest))
		if mesh == nil {
			continue
		}
		span := part(mesh)
		draws = append(draws, draw{mesh: mesh.Mesh, firstIndex: mesh.firstIndex + span.First, indexCount: span.Count, instance: s.addInstance(&selected.Patch.Box.Centre)})
	}
	return draws
}

// meshOf makes do, when time has run out, with a mesh of a nearby tolerance, or
// else with a rough one.
func (s *staging) meshOf(patch *terrain.Patch, tolerance terrain.GeometricError) *patchMesh {
	key := patch.Address.Key() << 8
	if patch.Grid.IsOccluder() {
		key |= occluderKey
	}
	if mesh, held := s.patchMeshes.Get(key | uint64(tolerance)); held {
		return mesh
	}
	if s.reached != Exact || !s.allows(Exact) {
		for _, change := range [...]int{-1, 1, -2, 2, -3, 3, 4, int(terrain.Coarsest - tolerance)} {
			if mesh, held := s.patchMeshes.Get(key | uint64(max(0, int(tolerance)+change))); held {
				return mesh
			}
		}
		if !s.allows(Rough) {
			return nil
		}
		tolerance = terrain.Coarsest
	}
	s.mesher.Build(patch, tolerance)
	all, skirt, flange := uint32(len(s.mesher.Indices)), uint32(s.mesher.SkirtIndices), uint32(s.mesher.FlangeIndices)
	mesh := &patchMesh{s.arena.add(raw.Bytes(s.mesher.Vertices), raw.Bytes(s.mesher.Indices), 2), scene.Span{Count: all - flange}, scene.Span{First: skirt, Count: all - skirt}}
	s.patchMeshes.Put(key|uint64(tolerance), mesh, mesh.Bytes())
	return mesh
}

func (s *staging) addLook(d *draw, patch *terrain.Patch, picture *Texture, toSun *mgl64.Vec3) {
	if picture == nil {
		picture = s.noPicture
	}
	grid, to := patch.Grid, &s.instances[d.instance]
	heights, uploaded := s.heightsOf(patch)
	d.heights, d.imagery = heights.group, picture.group
	if uploaded && s.timeLeftMs() < -graceMs {
		s.reached = Unready
	}
	if patch.MayFaceAway(toSun) {
		to.rugged = 1
	}

	u, v, side := patch.Address.Within(grid.Address.Z)
	to.inGrid = mgl32.Vec4{float32(grid.Index(u)), float32(grid.Index(v)), float32(side * globe.TileCells), texelM(grid.Address.Z)}

	u, v, side = patch.Address.Within(picture.zoom)
	// The caps take the colour of the map's edge: the Arctic ice and the polar plateau.
	switch patch.Address.Face {
	case globe.NorthCap:
		u, v, side = 0, 0, 0
	case globe.SouthCap:
		u, v, side = 0.75, 1, 0
	case globe.Mercator:
	}
	to.inImagery = inPicture(u, v, side).Vec4(texelM(picture.zoom))
}

func (s *staging) addOverlay(d *draw, patch *terrain.Patch, overlay *Texture) {
	if d.overlay = s.noPicture.group; overlay != nil {
		d.overlay, s.instances[d.instance].inOverlay = overlay.group, inPicture(patch.Address.Within(overlay.zoom))
	}
}

// inPicture allows for a picture's border.
func inPicture(u, v, side float64) mgl32.Vec3 {
	const scale, border = float64(globe.TileCells) / ImagerySide, 1.0 / ImagerySide
	return mgl32.Vec3{float32(u*scale + border), float32(v*scale + border), float32(side * scale)}
}

func texelM(zoom int) float32 {
	return float32(globe.Address{Z: zoom}.EquatorWidthM() / globe.TileCells)
}
