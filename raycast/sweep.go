package raycast

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/sun"
)

const (
	// MaxSweepCells is the most cells of a raster along a side of a sweep. The more it has, the less a cell costs.
	MaxSweepCells = 256
	// On the equator, a sweep is at most this wide. Its lines are straight on the map, and rays bend more towards a pole.
	maxSweepWidthM = 12_000
	// maxLatticeCells bounds a sweep's memory, at about 10 MB.
	maxLatticeCells = 2*MaxSweepCells + 2

	// Beams share the terrain's horizon within terrainDegrees of azimuth, and the features' within columnDegrees.
	terrainDegrees = 1.5
	// A sensor's own ray is followed for nearSteps. From there on, the profiles on either side of it stand in.
	nearSteps = 3
)

// Sweep adds up the sunlight on many sensors that stand on the topmost surface of an area. It gives the weighted sum
// of a Visibility's answers, but does not ask for each: it finds all the sensors' horizons at one azimuth, and looks
// the beams of that azimuth up in them. A sensor's sum depends on the area, but not on the other sensors.
//
// It is for one goroutine at a time. Failures are reported by the Err methods of its marcher and its caster.
type Sweep struct {
	// Middle is on the ground. Beams are as seen from there.
	Middle globe.Place
	// Rays counts those that were cast at the terrain, and Wedges the azimuths at which it was swept.
	Rays, Wedges int

	marcher  *Marcher
	caster   *Caster
	frame    globe.Frame
	centre   latticePoint
	profiles profiles
	// The sensors, on the map and on the lattice.
	sensors []mapPoint
	points  []latticePoint
	// low and high bound the points.
	low, high latticePoint
	// horizons has the slope of each sensor's horizon, in the frame of the middle.
	horizons []float64
	// lifts has what refraction adds to a slope for each metre of a sensor's height, at slopes from minLiftSlope up.
	lifts [64]float64
}

const minLiftSlope, liftsPerSlope = -0.06, 100

// NewSweep takes the area that the sensors may lie in, and how far apart they are on the map. It moves the marcher's
// focus there. It returns nil if the area is too wide, for its latitude or for its terrain. A point never is.
func NewSweep(area globe.Area, cell float64, marcher *Marcher, caster *Caster) *Sweep {
	// The profiles lie no farther apart than this many sensors, since finer terrain may lie beyond the lattice.
	const maxSensorsApart = 4
	const maxSweepWidth = maxSweepWidthM / globe.EquatorM
	width := max(area.Right-area.Left, area.Bottom-area.Top)
	if width > maxSweepWidth {
		return nil
	}
	marcher.area = focusOn(area)
	marcher.refocus(marcher.area)
	minCell := width / maxLatticeCells
	spacing := marcher.latticeSpacing(area, minCell, min(maxSensorsApart*cell, maxSweepWidth/apronCells/2))
	if spacing.cell < minCell {
		return nil
	}

	s := &Sweep{Middle: area.Centre(), marcher: marcher, caster: caster}
	x, y := (area.Left+area.Right)/2, (area.Top+area.Bottom)/2
	s.Middle.Height = marcher.occluderM(wrapped(x, y))
	s.frame = s.Middle.Frame()
	l := newLattice(marcher, area, s.Middle, spacing)
	s.centre = l.point(x, y, 0)
	s.profiles.lattice = l
	s.profiles.far = farField{marcher: marcher, area: area.Grown((apronCells + 2) * l.cell), cell: l.cell}
	s.profiles.far.radiusM = math.Hypot(float64(l.columns+2)*l.eastM, float64(l.rows+2)*l.southM) / 2
	for i := range s.lifts {
		const stepM = 500
		slope := minLiftSlope + (float64(i)+0.5)/liftsPerSlope
		elevation := mgl64.RadToDeg(math.Atan(slope))
		elevation -= sun.Refraction(elevation, s.Middle.Height)
		gain := sun.Refraction(elevation, s.Middle.Height+stepM) - sun.Refraction(elevation, s.Middle.Height)
		s.lifts[i] = mgl64.DegToRad(gain) * (1 + slope*slope) / stepM
	}
	return s
}

// Grow makes room for some more sensors.
func (s *Sweep) Grow(sensors int) {
	s.sensors = slices.Grow(s.sensors, sensors)
	s.points = slices.Grow(s.points, sensors)
}

// Add adds a sensor at a position on the unit map. Nothing opaque may be over it.
func (s *Sweep) Add(x, y, heightM float64) {
	s.sensors = append(s.sensors, mapPoint{x, y, heightM + ClearanceM})
	s.points = append(s.points, s.profiles.point(x, y, heightM-s.Middle.Height))
}

// Sum returns the weight of the beams that reach each sensor, each by the share of it that does. There must be one.
//
// If mayMerge, beams of nearly one azimuth share their horizons, so that the cost hardly grows with their number.
// Otherwise it differs from Exact only for a ray that grazes an edge.
func (s *Sweep) Sum(beams []Beam, mayMerge bool) []float64 {
	sums := make([]float64, len(s.points))
	s.horizons = make([]float64, len(s.points))
	s.measureSensors()
	beams = sortedForSums(beams)
	runs := splitByAzimuth(beams, terrainDegrees, len(beams))
	// A horizon costs about as much as two beams that are tried alone.
	if !mayMerge || len(beams) <= 2*len(runs) {
		runs = splitByAzimuth(beams, 0, 1)
	}
	features := newSlicer(s)
	for _, run := range runs {
		if !s.marcher.ok() || s.caster.err != nil {
			break
		}
		w := newWedge(run)
		if len(run) == 1 {
			s.findShade(w)
		} else {
			s.findHorizons(w)
		}
		s.Wedges++
		for i, horizon := range s.horizons {
			sums[i] += w.above[w.rank(horizon)]
		}
		features.subtract(w, run, sums)
	}
	return sums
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

func (s *Sweep) measureSensors() {
	s.low, s.high = s.points[0], s.points[0]
	for _, p := range s.points {
		s.low = latticePoint{column: lower(s.low.column, p.column), row: lower(s.low.row, p.row), zM: lower(s.low.zM, p.zM)}
		s.high = latticePoint{column: max(s.high.column, p.column), row: max(s.high.row, p.row), zM: max(s.high.zM, p.zM)}
	}
	far := &s.profiles.far
	far.lowM = s.low.zM - dropM(far.radiusM)
	far.highM = s.high.zM
}

// lift returns what refraction adds to a beam's slope for each metre that a sensor is above the middle.
func (s *Sweep) lift(slope float64) float64 {
	return s.lifts[min(max(int(lower(slope, 1)*liftsPerSlope-minLiftSlope*liftsPerSlope), 0), len(s.lifts)-1)]
}

// aim starts the profiles of a wedge, for the slopes in a range.
func (s *Sweep) aim(w *wedge, minSlope, maxSlope float64, isBounding bool) *profiles {
	p := &s.profiles
	p.isBounding = isBounding
	p.far.isBounding = isBounding
	p.aim(w, s.centre, minSlope, maxSlope)
	p.far.aim(s.Middle.World(), s.frame.Direction(w.azimuth, 0), minSlope)
	s.marcher.refocus(s.marcher.area)
	return p
}

// findHorizons sets the terrain's horizons. One that is below the wedge is only known to be so.
func (s *Sweep) findHorizons(w *wedge) {
	// This is more than refraction and the Earth's curve can differ by within a sweep.
	const slack = 0.01
	p := s.aim(w, w.minSlope-slack, w.maxSlope+slack, false)
	perStepM := 1 / p.stepM
	for i := range s.points {
		point := &s.points[i]
		step := p.toStep.at(point.column, point.row)
		side := p.toLine.at(point.column, point.row)
		alongM := p.toAlongM.at(point.column, point.row)
		zM := point.zM - dropM(alongM)
		line, first := int(side), int(step)+nearSteps
		left, right := p.index(line, first), p.index(line+1, first)

		riseM := p.horizon(left, step, zM)
		riseM += (p.horizon(right, step, zM) - riseM) * (side - float64(line))
		tiltM := alongM * p.stepM * (1 / globe.EquatorRadiusM)
		if riseM < p.maxRiseM && p.heading.maxRiseM(point)-tiltM > riseM {
			riseM = max(riseM, p.lattice.horizon(point, &p.heading, 0, float64(first)-step)-tiltM)
		}
		slope := riseM * perStepM
		s.horizons[i] = slope - point.zM*s.lift(slope)
	}
}
