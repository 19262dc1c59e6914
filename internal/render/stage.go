package render

import (
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/globe/terrain"
	"gnomon/internal/raw"
	"gnomon/internal/render/gpu"
	"gnomon/scene"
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

	visible := &frame.Visible
	r.buildings = s.addBlocks(r.buildings[:0], visible.Blocks[0], walls)
	r.buildings = s.addBlocks(r.buildings, visible.Blocks[0], roofs)
	r.terrain = s.addPatches(r.terrain[:0], visible.Patches[0], seen)
	for i, selected := range visible.Patches[0] {
		if s.reached != Unready {
			s.addLook(&r.terrain[i], selected.Patch, frame.Pictures[i], &frame.Suns[Main].Plan.Light.Z)
			s.addOverlay(&r.terrain[i], selected.Patch, frame.Overlays[i])
		}
	}
	for i := range r.sides {
		s.addSunCasters(&r.sides[i], &frame.Suns[i])
	}
	s.addLampCasters(frame.Lamps)
	if r.adjustLooseness(s.reached == Exact) {
		s.reached = min(s.reached, Rough)
	}
	r.patchMeshes.EndFrame()
	r.heights.EndFrame()
	return s.reached
}

func (s *staging) addSunCasters(to *side, sun *Sunlight) {
	settings := &sun.Plan.Settings
	if !sun.Used || settings.Technique == shadows.Raytraced {
		return
	}
	for list := range sun.Plan.Lists() {
		draws := &to.draws[list]
		*draws = casterDraws{draws.meshes[:0], sun.Casters.Models[list], settings.Technique == shadows.Volumes}
		if settings.Technique != shadows.Volumes {
			draws.meshes = s.addBlocks(draws.meshes, sun.Casters.Blocks[list], walls)
			if settings.DrawsFronts() {
				draws.meshes = s.addBlocks(draws.meshes, sun.Casters.Blocks[list], roofs)
			}
		}
		draws.meshes = s.addPatches(draws.meshes, sun.Casters.Patches[list], casting)
	}
}

// addLampCasters takes roofs too: they face away from a lamp beneath them.
func (s *staging) addLampCasters(lamps []Lamp) {
	s.lamps.draws = s.lamps.draws[:0]
	for i := range lamps {
		casters := &lamps[i].Casters
		for face := range lamps[i].Faces {
			meshes := s.addBlocks(s.addBlocks(nil, casters.Blocks[face], walls), casters.Blocks[face], roofs)
			s.lamps.draws = append(s.lamps.draws, casterDraws{meshes: s.addPatches(meshes, casters.Patches[face], casting), models: casters.Models[face]})
		}
	}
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

func walls(block *scene.Block) scene.Span { return block.Walls }
func roofs(block *scene.Block) scene.Span { return block.Roofs }

func seen(mesh *patchMesh) scene.Span    { return mesh.seen }
func casting(mesh *patchMesh) scene.Span { return mesh.casting }

func (s *staging) addInstance(origin *mgl64.Vec3) uint32 {
	originM := mgl32.Vec3{float32(origin[0] - s.eye[0]), float32(origin[1] - s.eye[1]), float32(origin[2] - s.eye[2])}
	s.instances = append(s.instances, instance{originM: originM})
	return uint32(len(s.instances) - 1)
}

// addBlocks draws blocks that follow each other in a mesh as one.
func (s *staging) addBlocks(draws []draw, blocks []Block, part func(*scene.Block) scene.Span) []draw {
	for _, block := range blocks {
		span, mesh := part(block.Block), block.Of.Mesh
		next := draw{mesh: mesh, firstIndex: mesh.firstIndex + span.First, indexCount: span.Count}
		if len(draws) == 0 || draws[len(draws)-1].mesh != mesh {
			next.instance = s.addInstance(&block.Of.origin)
		} else if last := &draws[len(draws)-1]; last.firstIndex+last.indexCount == next.firstIndex {
			last.indexCount += next.indexCount
			continue
		} else {
			next.instance = last.instance
		}
		draws = append(draws, next)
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

func (s *staging) addLook(d *draw, patch *terrain.Patch, picture *Picture, toSun *mgl64.Vec3) {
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

func (s *staging) addOverlay(d *draw, patch *terrain.Patch, overlay *Picture) {
	if d.overlay = s.noPicture.group; overlay != nil {
		d.overlay, s.instances[d.instance].inOverlay = overlay.group, inPicture(patch.Address.Within(overlay.zoom))
	}
}

// inPicture allows for a picture's border.
func inPicture(u, v, side float64) mgl32.Vec3 {
	const scale, border = float64(globe.TileCells) / PictureSide, 1.0 / PictureSide
	return mgl32.Vec3{float32(u*scale + border), float32(v*scale + border), float32(side * scale)}
}

func texelM(zoom int) float32 {
	return float32(globe.Address{Z: zoom}.EquatorWidthM() / globe.TileCells)
}
