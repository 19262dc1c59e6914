package trace

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/internal/scene"
	"gnomon/internal/solid"
)

// Obstacle is something that stands on the ground: a lot, or else a mesh.
type Obstacle struct {
	Box *globe.Box
	Lot *scene.Lot
	// Tag is for whoever adds it. The city's have 0.
	Tag int

	base mgl64.Vec3
	mesh func() *solid.Placed
}

// LotObstacle returns a building.
func LotObstacle(lot *scene.Lot, tag int) Obstacle {
	return Obstacle{Box: &lot.Box, Lot: lot, Tag: tag, base: lot.Base.World()}
}

// MeshObstacle asks for its mesh only when a ray comes near.
func MeshObstacle(box globe.Box, mesh func() *solid.Placed, tag int) Obstacle {
	return Obstacle{Box: &box, Tag: tag, mesh: mesh}
}

// Walk visits the obstacles whose boxes are wanted. It takes none to be that lies in a box that is not.
func (t *Tracer) Walk(wanted func(*globe.Box) bool, visit func(Obstacle)) {
	for i := range t.Added {
		if wanted(t.Added[i].Box) {
			visit(t.Added[i])
		}
	}
	t.walk(t.district(globe.Address{}), wanted, visit)
}

func (t *Tracer) district(address globe.Address) (district *scene.District) {
	if t.city != nil && t.err == nil {
		district, t.err = t.city.District(address)
	}
	return district
}

func (t *Tracer) walk(district *scene.District, wanted func(*globe.Box) bool, visit func(Obstacle)) {
	if district == nil {
		return
	}
	for i := range district.Groups {
		if group := &district.Groups[i]; wanted(&group.Box) {
			for j := range group.Lots {
				if lot := &group.Lots[j]; wanted(&lot.Box) {
					visit(LotObstacle(lot, 0))
				}
			}
		}
	}
	for _, child := range district.Children {
		if wanted(&child.Box) {
			t.walk(child, wanted, visit)
		}
	}
	for i := range district.Beyond {
		if link := &district.Beyond[i]; wanted(&link.Box) {
			t.walk(t.district(link.Address), wanted, visit)
		}
	}
}

// Cast returns the distance to the obstacle and the world direction of its outside there, or limitM if that is nearer.
func (o *Obstacle) Cast(ray globe.Ray, limitM float64) (distanceM float64, normal mgl64.Vec3) {
	if o.Lot != nil {
		distanceM, normal = castPrism(o.Lot.Building, o.Box.Axes.Local(ray.Origin.Sub(o.base)), o.Box.Axes.Local(ray.Direction), limitM)
	} else {
		var met *solid.Triangle
		if distanceM, met = o.mesh().Cast(ray, limitM); met != nil {
			n := met.Normal()
			normal = mgl64.Vec3{float64(n[0]), float64(n[1]), float64(n[2])}
		}
	}
	if distanceM < limitM {
		normal = o.Box.Axes.World(normal).Normalize()
	}
	return distanceM, normal
}

// castPrism works from the footprint, not the mesh, so that it can judge the mesh.
func castPrism(b *scene.Building, origin, direction mgl64.Vec3, limitM float64) (_ float64, normal mgl64.Vec3) {
	from, along := origin.Vec2(), direction.Vec2()
	for _, polygon := range b.Polygons {
		for side, levelM := range [...]float64{b.BottomM, b.TopM} {
			distanceM := (levelM - origin[2]) / direction[2]
			if distanceM > 0 && distanceM < limitM && polygon.Holds(from.Add(along.Mul(distanceM))) {
				limitM, normal = distanceM, mgl64.Vec3{0, 0, float64(2*side - 1)}
			}
		}
		for _, ring := range polygon {
			corner := ring[len(ring)-1]
			for _, next := range ring {
				wall, toCorner := next.Sub(corner), corner.Sub(from)
				distanceM, share := cross(toCorner, wall)/cross(along, wall), cross(toCorner, along)/cross(along, wall)
				riseM := origin[2] + distanceM*direction[2]
				if corner = next; distanceM > 0 && distanceM < limitM && share >= 0 && share <= 1 && riseM >= b.BottomM && riseM <= b.TopM {
					limitM, normal = distanceM, mgl64.Vec3{wall[1], -wall[0], 0}
				}
			}
		}
	}
	return limitM, normal
}

func cross(a, b mgl64.Vec2) float64 { return a[0]*b[1] - a[1]*b[0] }

// Stops reports whether a ray meets the obstacle.
func (o *Obstacle) Stops(ray globe.Ray) bool {
	distanceM, _ := o.Cast(ray, math.Inf(1))
	return !math.IsInf(distanceM, 1)
}
