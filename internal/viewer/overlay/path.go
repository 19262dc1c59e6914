package overlay

import (
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/sun"
)

// sunPath returns the world directions of the sun through a day, as runs above the level.
func sunPath(date sun.Date, place globe.Place, zone sun.Zone) (runs [][]mgl64.Vec3) {
	const step = 10 * time.Minute
	start, end := zone.Day(date)
	up := place.Up()
	last := sun.Direction(start, place)
	var run []mgl64.Vec3
	for instant := start; !instant.After(end); instant = instant.Add(step) {
		next := sun.Direction(instant, place)
		before, after := last.Dot(up), next.Dot(up)
		if before > 0 != (after > 0) {
			run = append(run, last.Add(next.Sub(last).Mul(before/(before-after))).Normalize())
		}
		last = next
		if after > 0 {
			run = append(run, next)
		}
		if run != nil && (after <= 0 || instant.Add(step).After(end)) {
			runs = append(runs, run)
			run = nil
		}
	}
	return runs
}
