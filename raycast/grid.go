package raycast

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
)

// MaxGridWidthM keeps the sun's elevation at every sensor of a grid within 0.004° of that at its middle.
const MaxGridWidthM = 600

// SensorGrid is neighbouring sensors, in any layout, whose rays towards one direction are parallel.
// The more it has, the less a ray costs. It should be no wider than MaxGridWidthM.
type SensorGrid struct {
	Sensors []Sensor
	Middle  globe.Place
	// All has the index of each sensor.
	All []int32

	frame globe.Frame
	// The rays' origins and their bounds, on the map and in the world, and the focus of each for a Marcher.
	points    []mapPoint
	low, high mapPoint
	origins   []mgl64.Vec3
	box       globe.Box
	foci      []globe.Area
}

// NewSensorGrid takes at least one sensor.
func NewSensorGrid(sensors ...Sensor) *SensorGrid {
	first := mapPointOf(sensors[0].Place)
	n := len(sensors)
	g := &SensorGrid{
		Sensors: sensors, All: make([]int32, n), low: first, high: first,
		points: make([]mapPoint, n), foci: make([]globe.Area, n), origins: make([]mgl64.Vec3, n),
	}
	for i, sensor := range sensors {
		sensor.Height += ClearanceM
		p := mapPointOf(sensor.Place)
		p.x -= math.Round(p.x - g.low.x)
		g.All[i] = int32(i)
		g.points[i] = p
		g.foci[i] = p.focus()
		g.origins[i] = sensor.World()
		g.low = mapPoint{min(g.low.x, p.x), min(g.low.y, p.y), min(g.low.heightM, p.heightM)}
		g.high = mapPoint{max(g.high.x, p.x), max(g.high.y, p.y), max(g.high.heightM, p.heightM)}
	}
	g.box = globe.BoxAround(sensors[0].Frame(), g.origins)
	g.Middle = globe.PlaceOf(g.box.Centre)
	g.frame = g.Middle.Frame()
	return g
}

// Grid returns the grid itself, so that a Visibility need only embed it.
func (g *SensorGrid) Grid() *SensorGrid { return g }

// towards returns a direction as a world vector.
func (g *SensorGrid) towards(d Direction) mgl64.Vec3 {
	return g.frame.Direction(d.Azimuth, d.Elevation)
}

// answer returns the result of Visibility.Light, given a function that fills in one direction's row.
func (g *SensorGrid) answer(directions []Direction, fill func(from Direction, row []float64)) []float64 {
	shares := make([]float64, len(directions)*len(g.Sensors))
	for i, from := range directions {
		fill(from, shares[i*len(g.Sensors):])
	}
	return shares
}
