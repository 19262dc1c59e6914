package bvh

import (
	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
)

// Cast returns the nearest triangle that a world ray meets, from either side, when the mesh has a pose.
// It returns limitM and nil if there is none within limitM.
func (s *Mesh) Cast(pose *globe.Pose, ray globe.Ray, limitM float64) (_ float64, met *Triangle) {
	origin := pose.Axes.Local(ray.Origin.Sub(pose.Origin)).Mul(1 / pose.Scale)
	direction := pose.Axes.Local(ray.Direction).Mul(1 / pose.Scale)
	for at := uint32(0); at < uint32(len(s.Nodes)); {
		node := &s.Nodes[at]
		if !node.crosses(&origin, &direction, limitM) {
			at = node.Skip
			continue
		}
		for i := range node.Leaf % 8 {
			t := &s.Triangles[node.Leaf/8+i]
			distanceM, b, c := t.meet(&origin, &direction)
			if distanceM > 0 && distanceM < limitM && b >= 0 && c >= 0 && b+c <= 1 && s.stops(t, b, c) {
				limitM, met = distanceM, t
			}
		}
		at++
	}
	return limitM, met
}

func (n *Node) crosses(origin, direction *mgl64.Vec3, leaveM float64) bool {
	const slack = 1e-6 // for boxes with no thickness
	enterM := 0.0
	for axis, from := range origin {
		first := (float64(n.Low[axis]) - slack - from) / direction[axis]
		second := (float64(n.High[axis]) + slack - from) / direction[axis]
		enterM = max(enterM, min(first, second))
		leaveM = min(leaveM, max(first, second))
	}
	return enterM <= leaveM
}

// meet returns where a ray meets the triangle's plane, and the barycentric weights of
// B and C there (Möller and Trumbore 1997).
func (t *Triangle) meet(origin, direction *mgl64.Vec3) (distanceM, b, c float64) {
	a := globe.Float64(t.A)
	toB, toC := globe.Float64(t.B).Sub(a), globe.Float64(t.C).Sub(a)
	fromA := origin.Sub(a)
	across, along := direction.Cross(toC), fromA.Cross(toB)
	scale := 1 / toB.Dot(across)
	return toC.Dot(along) * scale, fromA.Dot(across) * scale, direction.Dot(along) * scale
}
