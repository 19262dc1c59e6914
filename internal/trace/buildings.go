package trace

import (
	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/internal/scene"
)

func (t *Tracer) castDistrictAt(address globe.Address, ray globe.Ray, limitM float64) float64 {
	var district *scene.District
	if t.city != nil && t.err == nil {
		district, t.err = t.city.District(address)
	}
	if district == nil {
		return limitM
	}
	return t.castDistrict(district, ray, limitM)
}

// castDistrict returns the distance to the nearest building, or limitM if that is nearer.
func (t *Tracer) castDistrict(district *scene.District, ray globe.Ray, limitM float64) float64 {
	reaches := func(box *globe.Box) bool {
		enterM, _, crosses := box.Crossing(ray)
		return crosses && enterM <= limitM
	}
	for i := range district.Groups {
		group := &district.Groups[i]
		if !reaches(&group.Box) {
			continue
		}
		for j := range group.Lots {
			if lot := &group.Lots[j]; reaches(&lot.Box) {
				limitM = castPrism(lot, ray, limitM)
			}
		}
	}
	for _, child := range district.Children {
		if reaches(&child.Box) {
			limitM = t.castDistrict(child, ray, limitM)
		}
	}
	for i := range district.Beyond {
		if link := &district.Beyond[i]; reaches(&link.Box) {
			limitM = t.castDistrictAt(link.Address, ray, limitM)
		}
	}
	return limitM
}

// castPrism works from the footprint, not the mesh, so that it can judge the mesh.
func castPrism(lot *scene.Lot, ray globe.Ray, limitM float64) float64 {
	origin, direction := lot.Box.Axes.Local(ray.Origin.Sub(lot.Base.World())), lot.Box.Axes.Local(ray.Direction)
	from, along := origin.Vec2(), direction.Vec2()
	for _, polygon := range lot.Polygons {
		for _, levelM := range [...]float64{lot.BottomM, lot.TopM} {
			distanceM := (levelM - origin[2]) / direction[2]
			if distanceM > 0 && distanceM < limitM && polygon.Holds(from.Add(along.Mul(distanceM))) {
				limitM = distanceM
			}
		}
		for _, ring := range polygon {
			for i, corner := range ring {
				wall, toCorner := ring[(i+1)%len(ring)].Sub(corner), corner.Sub(from)
				distanceM, share := cross(toCorner, wall)/cross(along, wall), cross(toCorner, along)/cross(along, wall)
				riseM := origin[2] + distanceM*direction[2]
				if distanceM > 0 && distanceM < limitM && share >= 0 && share <= 1 && riseM >= lot.BottomM && riseM <= lot.TopM {
					limitM = distanceM
				}
			}
		}
	}
	return limitM
}

func cross(a, b mgl64.Vec2) float64 { return a[0]*b[1] - a[1]*b[0] }
