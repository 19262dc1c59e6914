package study

import (
	"errors"
	"math"
	"sync"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/raycast"
)

const (
	// A column is as wide as the sun's way in a minute.
	columns       = 1440
	columnDegrees = 360.0 / columns
	// The terrain's skyline is found to skylineDegrees. Within doubtDegrees of it, a ray decides.
	skylineDegrees = 0.04
	doubtDegrees   = 0.15
	// wedges of the skyline are found side by side, so that their tiles are fetched so too.
	wedges = 6
)

// ErrUnderground is the answer for a point whose height is under that of the ground.
var ErrUnderground error = Refusal{errors.New("the point is under the ground")}

// sky says quickly what one point sees.
type sky struct {
	*survey
	place  globe.Place
	origin mgl64.Vec3
	frame  globe.Frame
	// terrain is its skyline at the start of each column.
	terrain [columns]float64
	// Nothing is seen under a column's floor. Over it, only the terrain and its rivals can be in the way, the highest first.
	floors [columns]float64
	rivals [columns][]*rival
	// last is the one that last stopped a ray.
	last *rival
}

func (s *Study) skyOf(v *survey, place globe.Place) (*sky, error) {
	place.Height += raycast.ClearanceM
	k := &sky{survey: v, place: place, origin: place.World(), frame: place.Frame()}
	if place.Height < v.GroundM(place.Lon, place.Lat) {
		return nil, ErrUnderground
	}
	var marchers [wedges]*raycast.Marcher
	var workers sync.WaitGroup
	for i := range marchers {
		marchers[i] = s.world.terrain.Marcher(s.Context, areaOf(place))
		workers.Go(func() { k.findTerrain(marchers[i], i*columns/wedges, (i+1)*columns/wedges) })
	}
	workers.Wait()
	for _, marcher := range marchers {
		if v.ground.Thinned = v.ground.Thinned || marcher.Thinned; marcher.Err() != nil {
			return nil, marcher.Err()
		}
	}
	for i := range k.floors {
		k.floors[i] = min(k.terrain[i], k.terrain[(i+1)%columns]) - doubtDegrees
	}
	k.findRivals()
	return k, v.err()
}

func (k *sky) ray(azimuth, elevation float64) globe.Ray {
	return globe.Ray{Origin: k.origin, Direction: k.frame.Direction(azimuth, elevation)}
}

// findTerrain brackets each column's skyline from the last one's, and halves the bracket. The ground has no overhang.
func (k *sky) findTerrain(marcher *raycast.Marcher, first, end int) {
	guess := 45.0 // coming down from high up, no ray goes farther than those along the skyline
	for i := first; i < end && marcher.Err() == nil; i++ {
		blocked, open := -90.0, 90.0
		for elevation, step := guess-skylineDegrees/2, skylineDegrees*0.99; open-blocked > skylineDegrees; step *= 2 {
			if marcher.Blocked(k.ray(float64(i)*columnDegrees, elevation)) {
				blocked, elevation = elevation, min(elevation+step, (elevation+open)/2)
			} else {
				open, elevation = elevation, max(elevation-min(step, 1+math.Abs(elevation)/4), (elevation+blocked)/2)
			}
		}
		guess = (blocked + open) / 2
		k.terrain[i] = guess
	}
}

// sees reports whether the point sees the sky in a direction.
func (k *sky) sees(azimuth, elevation float64) bool {
	i := columnOf(azimuth) % columns
	if elevation < k.floors[i] || k.isRivalled(i, azimuth, elevation) {
		return false
	}
	return elevation > max(k.terrain[i], k.terrain[(i+1)%columns])+doubtDegrees || !k.ground.Blocked(k.ray(azimuth, elevation))
}

func (k *sky) isRivalled(column int, azimuth, elevation float64) bool {
	rivals := k.rivals[column]
	if len(rivals) == 0 || rivals[0].top < elevation {
		return false
	}
	ray := k.ray(azimuth, elevation)
	if k.last != nil && k.last.Stops(ray) {
		return true
	}
	for _, r := range rivals {
		if r.top < elevation {
			break
		}
		if r != k.last && r.Stops(ray) {
			k.last = r
			return true
		}
	}
	return false
}

// horizon returns the top of all that is in the way at each degree, and so takes no account of gaps under it.
func (k *sky) horizon() []float64 {
	const step = 0.5
	elevations := make([]float64, 360)
	for degree := range elevations {
		i, azimuth := degree*columns/360, float64(degree)
		low, high := max(k.terrain[i], k.floors[i]), math.Inf(-1)
		if len(k.rivals[i]) > 0 {
			high = k.rivals[i][0].top
		}
		for high-step > low && !k.isRivalled(i, azimuth, high-step) {
			high -= step
		}
		for low = max(low, high-step); high-low > 0.01; {
			if middle := (low + high) / 2; k.isRivalled(i, azimuth, middle) {
				low = middle
			} else {
				high = middle
			}
		}
		elevations[degree] = rounded(low, 100)
	}
	return elevations
}
