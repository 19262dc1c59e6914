package shadows

import (
	"github.com/go-gl/mathgl/mgl32"

	"gnomon/globe"
	"gnomon/scene/bvh"
)

// AppendVolume appends the triangles of a solid's shadow volume (Crow 1977),
// anticlockwise from outside and capped at both ends, so that depth failures
// count it rightly from inside too. An index is twice that of a corner among the
// solid's triangles, plus one where the corner is drawn out away from the sun.
// Triangles with holes cut in them have no outline to draw out, and are left out.
func AppendVolume(indices []uint32, s *bvh.Mesh, toSun mgl32.Vec3) []uint32 {
	// A side is 1 towards the sun, -1 away from it, and 0 where the triangle does not cast.
	sides := make([]int8, len(s.Triangles))
	for i := range s.Triangles {
		switch t := &s.Triangles[i]; {
		case t.Cutout != 0:
		case t.Normal().Dot(toSun) < 0:
			sides[i] = -1
		case !s.Closed:
			sides[i] = 1
		}
	}
	for i, side := range sides {
		if side == 0 {
			continue
		}
		corners := [3]uint32{6 * uint32(i), 6*uint32(i) + 2, 6*uint32(i) + 4}
		add := func(a, b, c uint32) {
			if side < 0 {
				b, c = c, b
			}
			indices = append(indices, a, b, c)
		}
		add(corners[0], corners[1], corners[2])
		add(corners[2]+1, corners[1]+1, corners[0]+1)
		for edge, neighbour := range s.Neighbours[i] {
			if neighbour == bvh.NoNeighbour || sides[neighbour] != side {
				from, to := corners[edge], corners[(edge+1)%3]
				add(to, from, from+1)
				add(to, from+1, to+1)
			}
		}
	}
	return indices
}

// ReachM returns how far the shadow of what a box holds must run to pass every
// receiver under it. Volumes cost by the pixels that they cover, so they stop there.
func (p *CascadeSetup) ReachM(caster *globe.Box) (reachM float64) {
	bounds := p.Light.Bounds(caster)
	for i := range p.receivers {
		r := &p.receivers[i]
		if !bounds.X.overlaps(r.bounds.X) || !bounds.Y.overlaps(r.bounds.Y) {
			continue
		}
		pastM := bounds.Z.High - r.bounds.Z.Low
		if climb := p.Light.Z.Dot(r.box.Axes.Up); climb > 0 {
			_, topM := caster.Span(&r.box.Centre, &r.box.Axes.Up)
			pastM = min(pastM, (topM+r.box.HalfM[2]+strayPx*p.view.DetailSlope*r.depths.High)/climb)
		}
		reachM = max(reachM, pastM+1)
	}
	return reachM
}
