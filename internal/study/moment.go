// Package study answers questions about sunlight with the ray caster.
package study

import (
	"fmt"
	"time"

	"gnomon/globe"
	"gnomon/internal/sun"
	"gnomon/internal/trace"
)

// Moment is the sun at one point and one instant.
type Moment struct {
	Time time.Time `json:"time"`
	// The heights above sea level of the ground and of the point itself.
	GroundM float64 `json:"ground"`
	HeightM float64 `json:"height"`
	sun.Position
	// Sunlit says that the refracted centre of the sun's disc is in sight.
	Sunlit bool `json:"sunlit"`
}

// MomentAt looks from aboveM over the topmost surface at a place.
func MomentAt(tracer *trace.Tracer, lon, lat, aboveM float64, instant time.Time) (Moment, error) {
	point := globe.Place{Lon: lon, Lat: lat, Height: tracer.SurfaceM(lon, lat) + aboveM}
	moment := Moment{instant, tracer.GroundM(lon, lat), point.Height, sun.At(instant, point), tracer.Sunlit(point, sun.Direction(instant, point))}
	return moment, tracer.Err()
}

func (m Moment) String() string {
	light := "shade"
	if m.Sunlit {
		light = "sun"
	}
	return fmt.Sprintf("time       %s\nground     %.1f m, with the point at %.1f m\nazimuth    %.3f°\nelevation  %.3f°, seen at %.3f°\nlight      %s\n",
		m.Time.Format(time.RFC3339), m.GroundM, m.HeightM, m.Azimuth, m.Elevation, m.ApparentElevation, light)
}
