package study

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/globe/terrain"
	"gnomon/raycast"
)

const (
	// everestM is the highest that ground which the data lacks could be.
	everestM = 8850

	thinnedLimit = "Worldwide terrain is read less finely with distance, in cells of up to 1/128 of that distance."
	spreadLimit  = "The period has too many steps to try each, so fewer instants were spread evenly over it."
)

// groundAt returns the distance between the ground's samples at a place, and what they come from.
func (v *survey) groundAt(place globe.Place) (cellM float64, provenance terrain.Provenance) {
	grid, _ := v.ground.FinalGrid(globe.MercatorOf(place.Lon, place.Lat)) // err has it
	zoom := grid.Address.Z - int(grid.Enlarged)
	provenance = grid.ProvenanceAt(place.Lon, place.Lat)
	if provenance == terrain.Coarse || math.Abs(place.Lat) > globe.MercatorLimit {
		provenance = terrain.Coarse
		zoom = min(zoom, terrain.CoarseZoom)
	}
	return math.Ldexp(mapM(place.Lat)/globe.TileCells, -zoom), provenance
}

// describe takes in the ground at a place, and under its rays towards some world directions.
func (d *Data) describe(v *survey, place globe.Place, toSuns []mgl64.Vec3) {
	cellM, provenance := v.groundAt(place)
	coarse := provenance == terrain.Coarse
	d.CellM = max(d.CellM, cellM)
	d.Coarse = d.Coarse || coarse
	d.SurfaceModel = d.SurfaceModel || provenance == terrain.SurfaceModel
	place.Height += raycast.ClearanceM
	nearestM := math.Inf(1)
	if coarse {
		nearestM = 0
	} else if d.CoarseBeyondM != nil {
		nearestM = *d.CoarseBeyondM
	}
	for _, toSun := range toSuns {
		if ray := (globe.Ray{Origin: place.World(), Direction: toSun}); nearestM > 0 && !v.ground.Blocked(ray) {
			nearestM = v.coarseAlong(ray, cellM, nearestM)
		}
	}
	if !math.IsInf(nearestM, 1) {
		d.CoarseBeyondM = new(math.Round(nearestM))
	}
	d.limit(v.ground.Thinned, thinnedLimit)
}

// coarseAlong returns how far off a ray first passes low over coarse ground, within 2%, or limitM if that is nearer.
func (v *survey) coarseAlong(ray globe.Ray, cellM, limitM float64) float64 {
	up := globe.PlaceOf(ray.Origin).Up()
	for distanceM := cellM; ; distanceM += max(cellM, distanceM/50) {
		over, offM := globe.PlaceOf(ray.At(distanceM)), distanceM*ray.Direction.Cross(up).Len()
		if offM >= limitM || over.Height > everestM {
			return limitM
		}
		if _, provenance := v.groundAt(over); provenance == terrain.Coarse {
			return offM
		}
	}
}

func (d *Data) limit(applied bool, sentence string) {
	if d.Limits == nil {
		d.Limits = []string{} // a list in JSON, even when empty
	}
	if applied && !slices.Contains(d.Limits, sentence) {
		d.Limits = append(d.Limits, sentence)
	}
}
