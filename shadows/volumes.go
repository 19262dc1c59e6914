package shadows

import (
	"github.com/go-gl/mathgl/mgl32"

	"gnomon/globe"
	"gnomon/scene/bvh"
)

// Volumes is stencil shadow volumes (Crow 1977). Edges are exact to the pixel, but always hard, and the cost grows
// with the pixels that the volumes cover.
const Volumes Technique = "volumes"

// CountVolumes counts, in the stencil buffer, the shadow volumes that contain each pixel's surface.
const CountVolumes Pass = "count volumes"

var volumes = Descriptor{
	Name: Volumes, Layout: Cascaded, Casters: AllBVHs,
	Passes: []Pass{DrawMaps, CountVolumes}, Shader: "volumes", WarpShader: "none",
	Conflict: func(s *Settings) (setting, reason string) {
		if s.Filter == VSM || s.Filter == PCSS {
			return "filter", "a shadow volume has a hard edge"
		}
		return "", ""
	},
}

// AppendVolume appends the triangles of a mesh's shadow volume. They are anticlockwise from outside, and both ends
// are capped, as depth-fail counting needs. An index is twice that of a corner among the mesh's triangles, plus one
// where the corner is extruded away from the sun. Alpha-tested triangles have no silhouette, and are left out.
func AppendVolume(indices []uint32, mesh *bvh.Mesh, toSun mgl32.Vec3) []uint32 {
	// A facing is 1 towards the sun, -1 away from it, and 0 where the triangle does not cast.
	facings := make([]int8, len(mesh.Triangles))
	for i := range mesh.Triangles {
		switch t := &mesh.Triangles[i]; {
		case t.Cutout != 0:
		case t.Normal().Dot(toSun) < 0:
			facings[i] = -1
		case !mesh.Closed:
			facings[i] = 1
		}
	}
	for i, facing := range facings {
		if facing == 0 {
			continue
		}
		corners := [3]uint32{6 * uint32(i), 6*uint32(i) + 2, 6*uint32(i) + 4}
		add := func(a, b, c uint32) {
			if facing < 0 {
				b, c = c, b
			}
			indices = append(indices, a, b, c)
		}
		add(corners[0], corners[1], corners[2])
		add(corners[2]+1, corners[1]+1, corners[0]+1)
		for edge, neighbour := range mesh.Neighbours()[i] {
			if neighbour == bvh.NoNeighbour || facings[neighbour] != facing {
				from, to := corners[edge], corners[(edge+1)%3]
				add(to, from, from+1)
				add(to, from+1, to+1)
			}
		}
	}
	return indices
}

// ReachM returns how far the shadow volume of a caster must be extruded to pass every receiver under it.
func (s *CascadeSetup) ReachM(caster *globe.Box) (reachM float64) {
	bounds := s.Light.Bounds(caster)
	for i := range s.receivers {
		r := &s.receivers[i]
		if !bounds.X.overlaps(r.bounds.X) || !bounds.Y.overlaps(r.bounds.Y) {
			continue
		}
		pastM := bounds.Z.High - r.bounds.Z.Low
		if climb := s.Light.Z.Dot(r.box.Axes.Up); climb > 0 {
			topM := span(caster, &r.box.Centre, &r.box.Axes.Up).High
			pastM = min(pastM, (topM+r.box.HalfM[2]+meshErrorPx*s.view.DetailSlope*r.depths.High)/climb)
		}
		reachM = max(reachM, pastM+1)
	}
	return reachM
}
