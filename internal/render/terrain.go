package render

import (
	"cmp"

	"github.com/go-gl/mathgl/mgl32"

	"gnomon/globe"
	"gnomon/globe/terrain"
	"gnomon/internal/raw"
	"gnomon/internal/render/gpu"
	"gnomon/internal/render/pass"
	"gnomon/scene"
)

// patchMesh is a patch's mesh, with the spans that the camera and a light draw. Each has a skirt of its own.
type patchMesh struct {
	*pass.Mesh
	seen, casting scene.Span
}

// levelMesh takes the place of a geometric error in the key of a level mesh.
const levelMesh = terrain.Coarsest + 1

// meshKey leaves room for a geometric error. Ground that only casts is set apart from the same square that is seen.
func meshKey(patch *terrain.Patch) uint64 {
	key := patch.Address.Key() << 8
	if patch.Grid.IsOccluder() {
		key |= 1 << 7
	}
	return key
}

// setTerrain stages the patches that the camera sees, with their textures.
func (s *staging) setTerrain() {
	frame := s.frame
	s.terrain = s.appendPatches(s.terrain[:0], frame.Visible.Patches[0], false)
	s.rugged = s.rugged[:0]
	for i, selected := range frame.Visible.Patches[0] {
		if s.reached == Unready {
			return
		}
		s.setTextures(&s.terrain[i], selected.Patch, cmp.Or(frame.Imagery[i], s.noImagery), frame.Overlays[i])
		s.rugged = append(s.rugged, s.isRugged(selected.Patch))
		if s.rugged[i] {
			s.gpu.Instances.Items[s.terrain[i].Instance].Rugged = 1
		}
	}
}

// isRugged reports whether some shadow view has a patch's back faces in its depth maps.
func (s *staging) isRugged(patch *terrain.Patch) bool {
	for i := range s.frame.ShadowViews {
		sun := &s.frame.ShadowViews[i]
		if sun.Used && !sun.Cascades.Sweeps && sun.Cascades.Maps() > 0 {
			return patch.MayFaceAway(&sun.Cascades.Light.Z)
		}
	}
	return false
}

// setHorizon stages the horizon map of a cascade, if any ground casts into it.
func (s *staging) setHorizon(to *pass.View, layer int) {
	casters := to.Patches[layer]
	if len(casters) == 0 {
		return
	}
	to.Horizons.AddMap(layer, to.Setup.Horizon(layer, casters))
	for _, selected := range casters {
		if s.reached == Unready {
			return
		}
		key := meshKey(selected.Patch) | uint64(levelMesh)
		mesh, held := s.patchMeshes.Get(key)
		if !held {
			s.mesher.BuildLevel(selected.Patch)
			mesh = s.keepMesh(key)
		}
		d := pass.Draw{Mesh: mesh.Mesh, FirstIndex: mesh.FirstIndex, IndexCount: mesh.seen.Count}
		d.Textures[0] = s.heightsInTime(selected.Patch).group
		to.Horizons.AddPatch(layer, &to.Setup.Light, selected.Patch, d)
	}
}

// heightsInTime is heightsOf, and gives the frame up if an upload has used the last of its time.
func (s *staging) heightsInTime(patch *terrain.Patch) *Texture {
	heights, uploaded := s.heightsOf(patch)
	if uploaded && s.timeLeftMs() < -graceMs {
		s.reached = Unready
	}
	return heights
}

func (s *staging) appendPatches(draws []pass.Draw, patches []terrain.Selected, casting bool) []pass.Draw {
	for _, selected := range patches {
		mesh := s.meshOf(selected.Patch, min(selected.Error+s.lodBias, terrain.Coarsest))
		if mesh == nil {
			continue
		}
		span := mesh.seen
		if casting {
			span = mesh.casting
		}
		draws = append(draws, pass.Draw{
			Mesh: mesh.Mesh, FirstIndex: mesh.FirstIndex + span.First, IndexCount: span.Count,
			Instance: s.addInstance(&selected.Patch.Box.Centre),
		})
	}
	return draws
}

// meshOf returns a patch's mesh. When time has run out it falls back on one of a nearby geometric error, or else
// builds the coarsest.
func (s *staging) meshOf(patch *terrain.Patch, lod terrain.GeometricError) *patchMesh {
	key := meshKey(patch)
	if mesh, held := s.patchMeshes.Get(key | uint64(lod)); held {
		return mesh
	}
	if s.reached != Exact || !s.allows(Exact) {
		for _, change := range [...]int{-1, 1, -2, 2, -3, 3, 4, int(terrain.Coarsest - lod)} {
			if mesh, held := s.patchMeshes.Get(key | uint64(min(max(0, int(lod)+change), int(terrain.Coarsest)))); held {
				return mesh
			}
		}
		if !s.allows(Rough) {
			return nil
		}
		lod = terrain.Coarsest
	}
	s.mesher.Build(patch, lod)
	return s.keepMesh(key | uint64(lod))
}

// keepMesh uploads what the mesher has built.
func (s *staging) keepMesh(key uint64) *patchMesh {
	m := &s.mesher
	mesh := &patchMesh{
		Mesh:    s.gpu.Meshes.Add(raw.Bytes(m.Vertices), raw.Bytes(m.Indices), 2),
		seen:    scene.Span{Count: uint32(len(m.Indices) - m.CasterSkirtIndices)},
		casting: scene.Span{First: uint32(m.SkirtIndices), Count: uint32(len(m.Indices) - m.SkirtIndices)},
	}
	s.patchMeshes.Put(key, mesh, mesh.Bytes())
	return mesh
}

// adjustLODBias reports whether the bias changed. One step at most doubles the meshes, so it cannot oscillate.
func (r *Renderer) adjustLODBias(exact bool) bool {
	const maxBias = 8
	switch share := float64(r.patchMeshes.UsedBytes()) / patchMeshBudgetBytes; {
	case share > 1 && r.lodBias < maxBias:
		r.lodBias++
	case share < 0.5 && r.lodBias > 0 && exact:
		r.lodBias--
	default:
		return false
	}
	return true
}

// setTextures gives a patch's draw its heights, its imagery and any overlay, and says where the patch lies in each.
func (s *staging) setTextures(d *pass.Draw, patch *terrain.Patch, imagery, overlay *Texture) {
	d.Textures = [...]gpu.BindGroup{s.heightsInTime(patch).group, imagery.group, cmp.Or(overlay, s.noImagery).group}
	d.HasBuildings = patch.Grid.Covers != nil
	to := &s.gpu.Instances.Items[d.Instance]

	grid := patch.Grid
	u, v, side := patch.Address.Within(grid.Address.Z)
	to.InGrid = pass.Vec2(grid.Index(u), grid.Index(v)).Vec4(float32(side*globe.TileCells), texelM(grid.Address.Z))

	u, v, side = patch.Address.Within(imagery.zoom)
	// The polar caps take the colour of the map's edge: the Arctic ice and the Antarctic plateau.
	switch patch.Address.Face {
	case globe.NorthCap:
		u, v, side = 0, 0, 0
	case globe.SouthCap:
		u, v, side = 0.75, 1, 0
	}
	to.InImagery = insideBorder(u, v, side).Vec4(texelM(imagery.zoom))
	if overlay != nil {
		to.InOverlay = insideBorder(patch.Address.Within(overlay.zoom))
	}
}

// insideBorder turns a square of an imagery tile into texture coordinates.
func insideBorder(u, v, side float64) mgl32.Vec3 {
	const scale, border = float64(globe.TileCells) / ImagerySide, 1.0 / ImagerySide
	return mgl32.Vec3{float32(u*scale + border), float32(v*scale + border), float32(side * scale)}
}

func texelM(zoom int) float32 {
	return float32(globe.Address{Z: zoom}.EquatorWidthM() / globe.TileCells)
}
