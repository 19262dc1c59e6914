package study

import (
	"cmp"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/study/spec"
	"gnomon/sun"
)

// Point reports on a spot at an instant, over a date (that of the instant if it is zero) and, with year, over its year.
func (s *Study) Point(spot spec.Spot, instant time.Time, date sun.Date, year bool) (Report, error) {
	shown, _ := s.shown() // New has made it
	place, err := s.resolve(shown, spot.Location)
	if err != nil {
		return Report{}, err
	}
	v := s.survey(shown, areaOf(place))
	k, err := s.skyOf(v, place)
	if err = cmp.Or(v.err(), err); err != nil {
		return Report{}, err
	}
	d := newDial(k, s.zone, spot.Tilt, spot.Azimuth)
	date = cmp.Or(date, s.zone.DateOf(instant))
	band := sun.DayBand(s.zone.Day(date))
	if year {
		band = sun.YearBand
	}
	k.findFarRivals(band)
	day, lights := d.day(date)
	r := Report{
		Position: Position(place), GroundM: v.GroundM(place.Lon, place.Lat), Zone: s.zone.Name,
		Time: s.zone.In(instant), Sun: sun.At(instant, place), Sunlit: v.Sunlit(place, sun.Direction(instant, place)),
		Date: day.Date, SunHours: day.SunHours, PossibleHours: day.PossibleHours, Energy: day.energy, Spells: []Spell{}, day: day, horizon: k.horizon(),
		date: date, dial: d,
	}
	start, _ := s.zone.Day(date)
	for _, run := range stretches(lights, sunshine) {
		r.Spells = append(r.Spells, d.spell(start, run))
	}
	if len(r.Spells) > 0 {
		r.FirstSun, r.LastSun = &r.Spells[0].From, &r.Spells[len(r.Spells)-1].To
	}
	r.Shades = d.shades(start, lights)

	path := d.path(date)
	if year {
		r.Year = d.year(date)
		r.Year.Horizon = r.horizon
		path = slices.Concat(path, r.Year.Paths.June, r.Year.Paths.Equinox, r.Year.Paths.December)
	}
	toSuns := make([]mgl64.Vec3, len(path))
	for i, angles := range path {
		toSuns[i] = k.frame.Direction(angles[0], angles[1])
	}
	r.Data.describe(v, place, toSuns)
	r.Data.count(v, areaOf(place))
	r.Data.Elsewhere = s.Elsewhere(areaOf(place))
	return r, v.err()
}

func (d *dial) spell(start time.Time, run [2]int) Spell {
	return Spell{d.zone.In(start.Add(time.Duration(run[0]) * time.Minute)), d.zone.In(start.Add(time.Duration(run[1]) * time.Minute))}
}

// shades casts an exact ray for each minute of shade, and joins those that one thing stops.
func (d *dial) shades(start time.Time, lights []light) []Shade {
	blockers, culprits := make([]Blocker, len(lights)), make([]uint64, len(lights))
	for i, light := range lights {
		if light == shade {
			blockers[i], culprits[i] = d.blocker(start.Add(time.Duration(i)*time.Minute + time.Minute/2))
		}
	}
	shades := []Shade{}
	for from, to := 0, 0; from < len(lights); from = to {
		for to < len(lights) && lights[to] == lights[from] && culprits[to] == culprits[from] {
			to++
		}
		if lights[from] == shade {
			shades = append(shades, Shade{d.spell(start, [2]int{from, to}), blockers[(from+to)/2]})
		}
	}
	return shades
}

// blocker also returns the id of the feature, or 0 for the terrain.
func (d *dial) blocker(instant time.Time) (Blocker, uint64) {
	position := sun.At(instant, d.place)
	// The minute was judged from the skyline, which the exact ray may clear by a hair.
	for lower := 0.0; lower < 90; lower = 2*lower + 0.01 {
		ray := d.ray(position.Azimuth, position.ApparentElevation-lower)
		hit, found := d.Occluder(ray)
		if !found {
			continue
		}
		place := globe.PlaceOf(ray.At(hit.DistanceM))
		if hit.Obstacle == nil {
			return Blocker{Kind: Terrain, Lon: place.Lon, Lat: place.Lat, HeightM: place.Height, DistanceM: hit.DistanceM}, 0
		}
		thing := thingOf(hit.Obstacle.Feature)
		return Blocker{thing.Kind, thing.Name, place.Lon, place.Lat, thing.HeightM, hit.DistanceM, thing.Guessed}, hit.Obstacle.ID
	}
	return Blocker{Kind: Terrain}, 0
}

func (d *dial) year(date sun.Date) *Year {
	y := &Year{Year: date.Year}
	for each := (sun.Date{Year: date.Year, Month: time.January, Day: 1}); each.Year == date.Year; each = each.Plus(1) {
		day, _ := d.day(each)
		y.Days = append(y.Days, day)
		for _, totals := range [...]*Totals{&y.Totals, &y.Months[each.Month-1]} {
			totals.SunHours, totals.PossibleHours = rounded(totals.SunHours+day.SunHours, 60), rounded(totals.PossibleHours+day.PossibleHours, 60)
			totals.Energy.add(day.energy)
		}
	}
	season := func(quarter int) [][2]float64 { return d.path(d.zone.DateOf(sun.Season(date.Year, quarter))) }
	y.Paths = Paths{June: season(1), Equinox: season(0), December: season(3), Date: d.path(date)}
	return y
}

func (d *dial) path(date sun.Date) [][2]float64 {
	path, noon := [][2]float64{}, sun.Noon(d.zone.At(date, sun.DayS/2), d.place.Lon)
	for off := -12 * time.Hour; off <= 12*time.Hour; off += 5 * time.Minute {
		if position := sun.At(noon.Add(off), d.place); position.ApparentElevation >= 0 {
			path = append(path, [2]float64{rounded(position.Azimuth, 100), rounded(position.ApparentElevation, 100)})
		}
	}
	return path
}
