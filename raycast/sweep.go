package raycast

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/sun"
)

const (
	// MaxSweepCells is the most cells of a raster along a side of a sweep. The more it has, the less a cell costs.
	MaxSweepCells = 256
	// On the equator, a sweep is at most this wide. Its lines are straight on the map, and rays bend more towards a pole.
	maxSweepWidthM = 12_000
	// maxLatticeCells bounds a sweep's memory, at about 20 MB.
	maxLatticeCells = 2*MaxSweepCells + 2

	// Beams share the terrain's horizon within this much azimuth, or within less where the terrain has walls.
	// They share the features' within columnDegrees.
	terrainDegrees, walledDegrees = 2, 0.5
	// Sensors that are more cells of the terrain apart than this have too few neighbours to share lines with.
	maxCellsApart = 16
)

// Sweep adds up the sunlight on many sensors that stand on the topmost surface of an area. It gives the weighted sum
// of a Visibility's answers, but does not ask for each: it finds all the sensors' horizons at one azimuth, and looks
// the beams of that azimuth up in them. A sensor's sum depends on the area, but not on the other sensors.
//
// It is for one goroutine at a time. Failures are reported by the Err methods of its marcher and its caster.
type Sweep struct {
	// Middle is on the ground. Beams are as seen from there.
	Middle globe.Place
	// Rays counts those that were cast at the terrain, and Wedges the azimuths at which horizons were found.
	Rays, Wedges int

	marcher *Marcher
	caster  *Caster
	// focus is where worldwide terrain is read at full resolution.
	focus globe.Area
	frame globe.Frame
	// sensors are lifted off their surfaces. low and high bound them.
	sensors           []mapPoint
	middle, low, high mapPoint
	// lines is nil if the sensors are too far apart for it.
	lines *lines
	// horizons has the slope of each sensor's horizon over the terrain, in the frame of the middle.
	horizons []float32
	// lifts has what refraction adds to a slope for each metre of a sensor's height, at slopes from minLiftSlope up.
	lifts [64]float32
}

const minLiftSlope, liftsPerSlope = -0.06, 100

// NewSweep takes the area that the sensors may lie in, and how far apart they are on the map. It moves the marcher's
// focus there. It returns nil if the area is too wide, for its latitude or for its terrain. A point never is.
func NewSweep(area globe.Area, cell float64, marcher *Marcher, caster *Caster) *Sweep {
	// Lines are no farther apart than this many sensors, since finer terrain may lie beyond the lattice.
	const maxSensorsApart = 4
	const maxWidth = maxSweepWidthM / globe.EquatorM
	width := max(area.Right-area.Left, area.Bottom-area.Top)
	if width > maxWidth {
		return nil
	}
	marcher.area = focusOn(area)
	marcher.refocus(marcher.area)
	minCell := max(width/maxLatticeCells, cell/maxCellsApart)
	spacing := marcher.latticeSpacing(area, minCell, min(maxSensorsApart*cell, maxWidth/(4*apronCells)))
	isSparse := spacing.cell < cell/maxCellsApart
	if spacing.cell < minCell && !isSparse {
		return nil
	}

	s := &Sweep{Middle: area.Centre(), marcher: marcher, caster: caster, focus: marcher.area}
	s.middle = mapPoint{x: (area.Left + area.Right) / 2, y: (area.Top + area.Bottom) / 2}
	s.middle.heightM = marcher.occluderM(wrapped(s.middle.x, s.middle.y))
	s.Middle.Height = s.middle.heightM
	s.frame = s.Middle.Frame()
	if !isSparse {
		s.lines = newLines(newLattice(marcher, area, s.Middle, spacing), marcher)
	}
	for i := range s.lifts {
		const stepM = 500
		slope := minLiftSlope + (float64(i)+0.5)/liftsPerSlope
		elevation := mgl64.RadToDeg(math.Atan(slope))
		elevation -= sun.Refraction(elevation, s.Middle.Height)
		gain := sun.Refraction(elevation, s.Middle.Height+stepM) - sun.Refraction(elevation, s.Middle.Height)
		s.lifts[i] = float32(mgl64.DegToRad(gain) * (1 + slope*slope) / stepM)
	}
	return s
}

// Grow makes room for some more sensors.
func (s *Sweep) Grow(sensors int) { s.sensors = slices.Grow(s.sensors, sensors) }

// Add adds a sensor at a position on the unit map. Nothing opaque may be over it.
func (s *Sweep) Add(x, y, heightM float64) {
	p := mapPoint{x, y, heightM + ClearanceM}
	if len(s.sensors) == 0 {
		s.low, s.high = p, p
	}
	s.sensors = append(s.sensors, p)
	s.low = mapPoint{min(s.low.x, p.x), min(s.low.y, p.y), min(s.low.heightM, p.heightM)}
	s.high = mapPoint{max(s.high.x, p.x), max(s.high.y, p.y), max(s.high.heightM, p.heightM)}
}

// Sum returns the weight of the beams that reach each sensor, each by the share of it that does.
//
// If mayMerge, beams of nearly one azimuth share their horizons, so that the cost hardly grows with their number.
// Otherwise it differs from Exact only for a ray that grazes an edge.
func (s *Sweep) Sum(beams []Beam, mayMerge bool) []float64 {
	sums := make([]float64, len(s.sensors))
	s.horizons = make([]float32, len(s.sensors))
	if s.lines != nil {
		s.lines.place(s)
	}
	beams = sortedForSums(beams)
	runs := splitByAzimuth(beams, 0, 1)
	// A horizon costs about as much as three beams that are tried alone.
	if merged := s.merged(beams); mayMerge && 3*len(merged) < len(beams) {
		runs = merged
	}
	s.marcher.area = s.focus
	features := newSlicer(s)
	for _, run := range runs {
		if len(sums) == 0 || !s.marcher.ok() || s.caster.err != nil {
			break
		}
		w := newWedge(run)
		s.Wedges++
		switch {
		case s.lines == nil:
			s.bisectHorizons(w)
		case len(run) == 1:
			s.lines.findShade(s, w)
		default:
			s.lines.findHorizons(s, w)
		}
		w.addAbove(s.horizons, sums)
		features.subtract(w, run, sums)
	}
	return sums
}

// merged returns the runs of beams that may share the terrain's horizon.
func (s *Sweep) merged(beams []Beam) [][]Beam {
	// Where the sun climbs steeply, it stays at one azimuth for hours. No horizon may stand for that long.
	const minRuns = 100
	// Few beams leave few errors to cancel each other.
	const fewBeams = 5000
	degrees := float64(terrainDegrees)
	if s.lines != nil && s.lines.lattice.hasWalls {
		degrees = walledDegrees
	} else if len(beams) < fewBeams {
		degrees /= 2
	}
	return splitByAzimuth(beams, degrees, len(beams)/minRuns)
}

// sortedForSums sorts by azimuth. It rounds the weights so that their sums are exact, and so full shade gives 0.
func sortedForSums(beams []Beam) []Beam {
	beams = slices.Clone(beams)
	total := math.SmallestNonzeroFloat32
	for _, beam := range beams {
		total += math.Abs(beam.Weight)
	}
	_, exponent := math.Frexp(total)
	unit := math.Ldexp(1, exponent-52)
	for i := range beams {
		beams[i].Weight = math.Round(beams[i].Weight/unit) * unit
	}
	slices.SortFunc(beams, func(a, b Beam) int { return cmp.Compare(a.Azimuth, b.Azimuth) })
	return beams
}

// lift returns what refraction adds to a beam's slope for each metre that a sensor is above the middle.
func (s *Sweep) lift(slope float32) float32 {
	// A slope outside the table is too high for refraction to matter, or too low for the sun.
	return s.lifts[min(uint(int(slope*liftsPerSlope-minLiftSlope*liftsPerSlope)), uint(len(s.lifts)-1))]
}

// ray returns that of a sensor towards one of a wedge's beams, refracted for the sensor's own height.
func (s *Sweep) ray(sensor int, w *wedge, beam int) globe.Ray {
	s.Rays++
	p := s.sensors[sensor]
	elevation := w.beams[beam].Elevation
	elevation += sun.Refraction(elevation, p.heightM)
	up, level := math.Sincos(mgl64.DegToRad(elevation))
	return globe.Ray{Origin: p.place().World(), Direction: s.frame.World(mgl64.Vec3{w.east * level, w.north * level, up})}
}

// bisectHorizons casts rays to find, for each sensor, the two beams that its horizon lies between.
func (s *Sweep) bisectHorizons(w *wedge) {
	for i := range s.sensors {
		rank := sort.Search(len(w.slopes), func(beam int) bool { return !s.marcher.Blocked(s.ray(i, w, beam)) })
		switch rank {
		case 0:
			s.horizons[i] = -noHorizon
		case len(w.slopes):
			s.horizons[i] = noHorizon
		default:
			s.horizons[i] = float32(w.slopes[rank-1]+w.slopes[rank]) / 2
		}
	}
}
