package study

import (
	"iter"
	"math"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/sun"
)

// light is what one minute has.
type light uint8

const (
	night light = iota
	shade
	sunshine
)

// dial counts the sun at a point, in the middle of each minute.
type dial struct {
	*sky
	zone  sun.Zone
	panel panel
	air   clearSky
	// nightBelow is the sine of a geometric elevation from which refraction cannot lift the sun into sight.
	nightBelow float64
}

func newDial(k *sky, zone sun.Zone, tilt, azimuth float64) *dial {
	return &dial{k, zone, k.panel(tilt, azimuth), clearSkyAt(k.place.Height), math.Sin(mgl64.DegToRad(min(0, slices.Min(k.floors[:])) - 1))}
}

// arcWeights carry a direction round the Earth's axis, from where it is at one hour to where it is at the next.
var arcWeights = func() (weights [60]float64) {
	const hourAngle = math.Pi / 12
	for minute := range weights {
		weights[minute] = math.Sin((float64(minute)+0.5)/60*hourAngle) / math.Sin(hourAngle)
	}
	return weights
}()

// seenSun is where the sun is seen, refracted, in degrees.
type seenSun struct {
	azimuth, elevation float64
	// bearing is the unit vector east and north towards it.
	bearing mgl64.Vec2
}

// sunsOf yields the minutes from a date's start in which the sun may be in sight.
func (d *dial) sunsOf(date sun.Date) iter.Seq2[int, seenSun] {
	start, end := d.zone.Day(date)
	geometric := func(hour int) mgl64.Vec3 {
		position := sun.At(start.Add(time.Duration(hour)*time.Hour), d.place)
		return d.frame.Direction(position.Azimuth, position.Elevation)
	}
	return func(yield func(int, seenSun) bool) {
		from, to := mgl64.Vec3{}, geometric(0)
		for i := range int(end.Sub(start) / time.Minute) {
			minute := i % 60
			if minute == 0 {
				from, to = to, geometric(i/60+1)
			}
			early, late := arcWeights[59-minute], arcWeights[minute]
			world := from.Mul(early).Add(to.Mul(late))
			world[2] = from[2] + (to[2]-from[2])*(float64(minute)+0.5)/60
			local := d.frame.Local(world)
			if local[2] < d.nightBelow {
				continue
			}
			level := max(math.Sqrt(local[0]*local[0]+local[1]*local[1]), 1e-12) // the zenith has no bearing
			elevation := mgl64.RadToDeg(math.Atan2(local[2], level))
			elevation += sun.Refraction(elevation, d.place.Height)
			if !yield(i, seenSun{mgl64.RadToDeg(math.Atan2(local[0], local[1])), elevation, local.Vec2().Mul(1 / level)}) {
				return
			}
		}
	}
}

// day returns a date's totals, and the light of each minute from its start.
func (d *dial) day(date sun.Date) (day Day, lights []light) {
	start, end := d.zone.Day(date)
	lights = make([]light, max(0, end.Sub(start)/time.Minute))
	var beam, litBeam, diffuse float64
	for i, seen := range d.sunsOf(date) {
		if d.sees(seen.azimuth, seen.elevation) {
			lights[i] = sunshine
		}
		if seen.elevation <= 0 {
			continue
		}
		lights[i] = max(lights[i], shade)
		sin, cos := math.Sincos(mgl64.DegToRad(seen.elevation))
		beamShare, diffuseShare := d.air.shares(seen.elevation, sin)
		beamShare *= max(0, d.panel.normal.Vec2().Dot(seen.bearing)*cos+d.panel.normal[2]*sin)
		beam += beamShare
		diffuse += diffuseShare
		if lights[i] == sunshine {
			litBeam += beamShare
		}
	}
	day = Day{Date: date.String()}
	day.Daylight, day.PossibleHours = d.onClock(start, end, stretches(lights, shade))
	day.Sun, day.SunHours = d.onClock(start, end, stretches(lights, sunshine))
	minuteKWh := inSpaceKW(date.UTC().YearDay()) / 60
	day.energy.add(Energy{Tilt: d.panel.tilt, Azimuth: d.panel.azimuth, Shaded: (litBeam + diffuse*d.panel.view) * minuteKWh, Unshaded: (beam + diffuse*d.panel.openView) * minuteKWh})
	return day, lights
}

// stretches returns the runs of minutes that have at least some light.
func stretches(lights []light, least light) (runs [][2]int) {
	for i, light := range lights {
		if light >= least {
			runs = extended(runs, i, i+1)
		}
	}
	return runs
}

func extended(runs [][2]int, from, to int) [][2]int {
	if len(runs) == 0 || runs[len(runs)-1][1] != from {
		return append(runs, [2]int{from, to})
	}
	runs[len(runs)-1][1] = to
	return runs
}

// onClock turns minutes from a day's start into those that the clocks show, and counts their hours.
func (d *dial) onClock(start, end time.Time, runs [][2]int) (clock [][2]int, hours float64) {
	clock, minutes := [][2]int{}, 0
	for _, run := range runs {
		if minutes += run[1] - run[0]; end.Sub(start) == 24*time.Hour {
			clock = append(clock, run)
			continue
		}
		for i := run[0]; i < run[1]; i++ {
			shown := sun.ClockS(d.zone.In(start.Add(time.Duration(i)*time.Minute))) / 60
			clock = extended(clock, shown, shown+1)
		}
	}
	return clock, float64(minutes) / 60
}
