package study

import (
	"slices"

	"gnomon/globe"
	"gnomon/raycast"
)

const countedWithinM = 500

// count takes in the buildings that are near any of some areas, on the map.
func (d *Data) count(v *survey, areas ...globe.Area) {
	const largeM = 20_000
	v.Walk(func(box *globe.Box) bool {
		centre, radiusM := globe.PlaceOf(box.Centre), box.HalfM.Vec2().Len()
		return slices.ContainsFunc(areas, func(area globe.Area) bool {
			// The map's scale changes too much over a large box to judge it by.
			if radiusM > largeM {
				return box.DistanceM(new(area.Centre().World())) < largeM+(area.Right-area.Left+area.Bottom-area.Top)*mapM(0)
			}
			return raycast.Gap(areaOf(centre), area)*mapM(centre.Lat) <= countedWithinM+1.1*radiusM
		})
	}, func(o raycast.Obstacle) {
		if o.Prism != nil {
			if d.Buildings++; o.Prism.Guessed {
				d.Guessed++
			}
		}
	})
}
