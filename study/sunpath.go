package study

import (
	"math"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/raycast"
	"gnomon/scene"
	"gnomon/sun"
)

// SunPath is where the refracted sun is seen at some instants, and how many minutes each of those stands for.
type SunPath struct {
	Directions []raycast.Direction
	Minutes    []float64
}

func apparent(instant time.Time, place globe.Place) raycast.Direction {
	position := sun.At(instant, place)
	day := scene.YearDayAt(instant, place.Lon)
	return raycast.Direction{Azimuth: position.Azimuth, Elevation: position.ApparentElevation, Day: day}
}

// DayPath is the sun's path in the middle of each minute of a date.
type DayPath struct {
	SunPath
	date       sun.Date
	start, end time.Time
	// offsets has each direction's minute, from the start. bearings has its azimuth as a unit vector, east and north.
	offsets  []int
	bearings []mgl64.Vec2
}

// slerpWeights turn a direction round the Earth's axis, from where it is at one hour to where it is at the next.
var slerpWeights = func() (weights [60]float64) {
	const hourAngle = math.Pi / 12
	for minute := range weights {
		weights[minute] = math.Sin((float64(minute)+0.5)/60*hourAngle) / math.Sin(hourAngle)
	}
	return weights
}()

// NewDayPath interpolates the minutes from hourly positions. It leaves out those in which the sun is sure to be seen
// below an elevation: a lower one costs more directions, and −1 is enough except for a place that looks down on its
// horizon.
func NewDayPath(place globe.Place, date sun.Date, zone sun.Zone, minElevation float64) *DayPath {
	const usual, maxRefraction = 1000, 1
	p := &DayPath{date: date, offsets: make([]int, 0, usual), bearings: make([]mgl64.Vec2, 0, usual)}
	p.Directions = make([]raycast.Direction, 0, usual)
	p.start, p.end = zone.Day(date)
	frame := place.Frame()
	geometric := func(hour int) mgl64.Vec3 {
		position := sun.At(p.start.Add(time.Duration(hour)*time.Hour), place)
		return frame.Direction(position.Azimuth, position.Elevation)
	}
	minSine := math.Sin(mgl64.DegToRad(minElevation - maxRefraction))
	from, to := mgl64.Vec3{}, geometric(0)
	dayAt := func(offset int) scene.YearDay { return scene.YearDayAt(p.at(offset).Add(time.Minute/2), place.Lon) }
	var day, nextHoursDay scene.YearDay
	for offset := range int(p.end.Sub(p.start) / time.Minute) {
		minute := offset % 60
		if minute == 0 {
			from, to = to, geometric(offset/60+1)
			day, nextHoursDay = dayAt(offset), dayAt(offset+60)
		}
		world := from.Mul(slerpWeights[59-minute]).Add(to.Mul(slerpWeights[minute]))
		world[2] = from[2] + (to[2]-from[2])*(float64(minute)+0.5)/60
		local := frame.Local(world)
		if local[2] < minSine {
			continue
		}
		if day != nextHoursDay {
			day = dayAt(offset)
		}
		level := max(math.Sqrt(local[0]*local[0]+local[1]*local[1]), 1e-12) // the zenith has no bearing
		azimuth := mgl64.RadToDeg(math.Atan2(local[0], local[1]))
		elevation := mgl64.RadToDeg(math.Atan2(local[2], level))
		elevation += sun.Refraction(elevation, place.Height)
		p.Directions = append(p.Directions, raycast.Direction{Azimuth: azimuth, Elevation: elevation, Day: day})
		p.offsets = append(p.offsets, offset)
		p.bearings = append(p.bearings, local.Vec2().Mul(1/level))
	}
	p.Minutes = slices.Repeat([]float64{1}, len(p.Directions))
	return p
}

// at returns the instant at some minutes from the day's start.
func (p *DayPath) at(offset int) time.Time { return p.start.Add(time.Duration(offset) * time.Minute) }
