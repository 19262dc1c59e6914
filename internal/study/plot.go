package study

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"time"

	"gnomon/globe"
	"gnomon/internal/state"
	"gnomon/internal/sun"
	"gnomon/internal/trace"
)

// About this many points stand for a plot at an instant, and over a period.
const shadePoints, hoursPoints = 40_000, 4000

// Plot returns the shade on the state's plot at an instant, and its sun over the state's study. progress may be nil.
func (s *Study) Plot(instant time.Time, progress func(done, total int)) (Plot, error) {
	if s.state.Plot == nil {
		return Plot{}, errors.New("there is no plot")
	}
	settings, err := s.settings()
	if err != nil {
		return Plot{}, err
	}
	flat := flatten(s.state.Plot.Outline)
	shadePatches, areaM2 := flat.scatter(shadePoints)
	hoursPatches, _ := flat.scatter(hoursPoints)
	if len(hoursPatches) == 0 {
		return Plot{}, errors.New("the plot encloses nothing")
	}
	plot, focus := Plot{AreaM2: areaM2}, areaOf(slices.Concat(shadePatches...)...)
	samples, spread := s.samples(hoursPatches[0][0], leastInstants)
	on, results, done := s.state.Plot.On, make([]PlotSun, len(settings)), 0
	for i, setting := range settings {
		v, result := s.survey(setting, focus), &results[i]
		openShare, shadedShare := v.shade(shadePatches, on, instant)
		var hours []float64
		for _, patch := range hoursPatches {
			if places := v.stand(patch, on); len(places) > 0 {
				hours = append(hours, v.hours(places, samples)...)
			}
			done++
			if err := cmp.Or(v.err(), s.step(progress, done, len(settings)*len(hoursPatches))); err != nil {
				return Plot{}, err
			}
		}
		for _, each := range hours {
			if result.MeanHours += each / float64(len(hours)); each >= s.state.Study.ThresholdHours-1e-9 {
				result.Share++
			}
		}
		result.OpenM2, result.ShadedM2, result.Share = areaM2*openShare, areaM2*shadedShare, result.Share/float64(max(1, len(hours)))
	}
	plot.Before, plot.After = results[0], results[len(results)-1]

	v := s.survey(settings[0], focus)
	for _, patch := range hoursPatches {
		place := v.stand(patch[:1], state.OnRoofs)[0]
		plot.Data.describe(v, place, directions(samples, place, 40))
	}
	plot.Data.count(v, focus)
	plot.Data.limit(spread, spreadLimit)
	plot.Data.Elsewhere = s.Elsewhere(focus)
	return plot, v.err()
}

// shade returns the shares of some places that are open, and that are open but in shade.
func (v *survey) shade(patches [][]globe.Place, on state.Level, instant time.Time) (openShare, shadedShare float64) {
	var all, open, lit int
	for _, patch := range patches {
		places := v.stand(patch, on)
		if all, open = all+len(patch), open+len(places); len(places) > 0 {
			bundle := trace.NewBundle(places)
			lit += len(v.lit(bundle, sun.Direction(instant, bundle.Middle)))
		}
	}
	return float64(open) / float64(all), float64(open-lit) / float64(all)
}

// stand returns places at their heights. On the ground, it leaves out those inside anything.
func (v *survey) stand(places []globe.Place, on state.Level) (stood []globe.Place) {
	for _, place := range places {
		if on == state.OnRoofs {
			place.Height = v.SurfaceM(place.Lon, place.Lat)
		} else if place.Height = v.GroundM(place.Lon, place.Lat); v.encloses(place) {
			continue
		}
		stood = append(stood, place)
	}
	return stood
}

// encloses looks up: from inside something, the first of its faces is seen from behind.
func (v *survey) encloses(place globe.Place) (inside bool) {
	up := globe.Ray{Origin: globe.WorldFromUp(place.Up(), place.Height+trace.ClearanceM), Direction: place.Up()}
	v.Walk(func(box *globe.Box) bool { return box.DistanceM(&up.Origin) == 0 }, func(o trace.Obstacle) {
		_, normal := o.Cast(up, math.Inf(1))
		inside = inside || normal.Dot(up.Direction) > 0
	})
	return inside
}
