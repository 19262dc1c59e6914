package study

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"time"

	"gnomon/globe"
	"gnomon/raycast"
	"gnomon/study/spec"
	"gnomon/sun"
)

// About this many points stand for a plot at an instant, and over a period.
const shadePoints, hoursPoints = 40_000, 4000

// Plot returns the shade on the state's plot at an instant, and its sun over the state's study. progress may be nil.
func (s *Study) Plot(instant time.Time, progress func(done, total int)) (Plot, error) {
	if s.job.Plot == nil {
		return Plot{}, errors.New("there is no plot")
	}
	settings, err := s.settings()
	if err != nil {
		return Plot{}, err
	}
	flat := flatten(s.job.Plot.Outline)
	shadePatches, areaM2 := flat.scatter(shadePoints)
	hoursPatches, _ := flat.scatter(hoursPoints)
	if len(hoursPatches) == 0 {
		return Plot{}, errors.New("the plot encloses nothing")
	}
	plot, focus := Plot{AreaM2: areaM2}, areaOf(slices.Concat(shadePatches...)...)
	schedule := s.schedule(hoursPatches[0][0], s.job.StepMin, minInstants)
	plot.StepMin = schedule.StepMin
	on := s.job.Plot.On
	results := make([]PlotSun, len(settings))
	done := 0
	for i, setting := range settings {
		v, result := s.survey(setting, focus), &results[i]
		openShare, shadedShare := v.shade(shadePatches, on, instant)
		result.OpenM2 = areaM2 * openShare
		result.ShadedM2 = areaM2 * shadedShare
		var hours []float64
		for _, patch := range hoursPatches {
			if places := v.stand(patch, on); len(places) > 0 {
				hours = append(hours, v.hours(places, schedule)...)
			}
			done++
			if err := cmp.Or(v.err(), s.step(progress, done, len(settings)*len(hoursPatches))); err != nil {
				return Plot{}, err
			}
		}
		result.takeHours(hours, areaM2/float64(len(slices.Concat(hoursPatches...))), s.job.ThresholdHours)
	}
	plot.Before, plot.After = results[0], results[len(results)-1]

	v := s.survey(settings[0], focus)
	for _, patch := range hoursPatches {
		place := v.stand(patch[:1], spec.OnRoofs)[0]
		plot.Data.describe(v, place, s.directions(place, 40))
	}
	plot.Data.count(v, focus)
	plot.Data.limit(schedule.IsSpread(), spreadLimit)
	plot.Data.Elsewhere = s.Elsewhere(focus)
	return plot, v.err()
}

// takeHours sums up the open points, each of which stands for pointM2.
func (p *PlotSun) takeHours(hours []float64, pointM2, thresholdHours float64) {
	sunny := 0.0
	for _, each := range hours {
		p.MeanHours += each / float64(len(hours))
		if each >= thresholdHours-1e-9 {
			sunny++
		}
	}
	p.Share = sunny / float64(max(1, len(hours)))
	// The open area comes from a finer lattice, so the share of it would change with what covers the shady part.
	p.SunnyM2 = min(sunny*pointM2, p.OpenM2)
}

// shade returns the shares of some places that are open, and that are open but in shade.
func (v *survey) shade(patches [][]globe.Place, on spec.Level, instant time.Time) (openShare, shadedShare float64) {
	var all, open, lit int
	for _, patch := range patches {
		places := v.stand(patch, on)
		if all, open = all+len(patch), open+len(places); len(places) > 0 {
			bundle := raycast.NewPacket(places)
			lit += len(v.lit(bundle, bundle.All(), sun.Direction(instant, bundle.Middle)))
		}
	}
	return float64(open) / float64(all), float64(open-lit) / float64(all)
}

// stand returns places at their heights. On the ground, it leaves out those inside anything.
func (v *survey) stand(places []globe.Place, on spec.Level) (stood []globe.Place) {
	for _, place := range places {
		if on == spec.OnRoofs {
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
	up := globe.Ray{Origin: globe.WorldFromUp(place.Up(), place.Height+raycast.ClearanceM), Direction: place.Up()}
	v.Walk(func(box *globe.Box) bool { return box.DistanceM(&up.Origin) == 0 }, func(o raycast.Obstacle) {
		_, normal := o.Cast(up, math.Inf(1))
		inside = inside || normal.Dot(up.Direction) > 0
	})
	return inside
}
