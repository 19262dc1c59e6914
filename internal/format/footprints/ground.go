package footprints

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gnomon/scene"
)

// Ground is the terrain that a file's heights are compared with.
type Ground struct {
	// HeightM returns the terrain's height above sea level, and UndulationM the geoid's height above the ellipsoid.
	HeightM, UndulationM func(lon, lat float64) float64
	// IsCoarse says that there is only the coarse global terrain, which inland may be hundreds of metres off.
	IsCoarse bool
}

const (
	// minSample is the number of buildings from which a shared trait is taken not to be a coincidence.
	minSample = 8
	// At most about maxSampled buildings of a file are compared with the terrain.
	maxSampled = 200
	// toleranceM is how far two data sets may differ on the same ground. It is less than any building's height.
	toleranceM = 2.5
	// Below this height, the coarse global terrain is close enough to the real ground.
	coastM = 5
)

// rangeUnderM returns the lowest and the highest ground under a footprint's corners.
func (g *Ground) rangeUnderM(f *scene.Footprint) (lowM, highM float64) {
	lowM, highM = math.Inf(1), math.Inf(-1)
	for _, polygon := range f.Polygons {
		for _, corner := range polygon[0] {
			heightM := g.HeightM(corner[0], corner[1])
			lowM = min(lowM, heightM)
			highM = max(highM, heightM)
		}
	}
	return lowM, highM
}

func (g *Ground) undulationAtM(f *scene.Footprint) float64 {
	corner := f.Polygons[0][0][0]
	return g.UndulationM(corner[0], corner[1])
}

func (g *Ground) toSeaLevel(f *scene.Footprint) {
	undulationM := g.undulationAtM(f)
	f.HeightM -= undulationM
	if f.MinHeightM != 0 {
		f.MinHeightM -= undulationM
	}
}

// heightStatistics compares a sample of buildings with the terrain.
type heightStatistics struct {
	count int
	// A rise is a building's height minus the elevation of the ground under it.
	heightsM, groundsM, risesM quantiles
	undulationM                float64
}

// quantiles has the 10th, 50th and 90th percentiles of some values.
type quantiles struct{ low, median, high float64 }

func quantilesOf(values []float64) quantiles {
	slices.Sort(values)
	return quantiles{values[len(values)/10], values[len(values)/2], values[len(values)*9/10]}
}

// sampleHeights samples the items for which heightOf returns a footprint, or returns nil. A nil ground is level at 0.
func sampleHeights[T any](items []T, ground *Ground, heightOf func(*T) (*scene.Footprint, float64)) *heightStatistics {
	var chosen []int
	for i := range items {
		if footprint, _ := heightOf(&items[i]); footprint != nil {
			chosen = append(chosen, i)
		}
	}
	if len(chosen) == 0 {
		return nil
	}
	var heightsM, groundsM, risesM []float64
	var undulationM float64
	for i := 0; i < len(chosen); i += 1 + len(chosen)/maxSampled {
		footprint, heightM := heightOf(&items[chosen[i]])
		groundM := 0.0
		if ground != nil {
			groundM, _ = ground.rangeUnderM(footprint)
			undulationM = ground.undulationAtM(footprint)
		}
		heightsM = append(heightsM, heightM)
		groundsM = append(groundsM, groundM)
		risesM = append(risesM, heightM-groundM)
	}
	count := len(risesM)
	return &heightStatistics{count, quantilesOf(heightsM), quantilesOf(groundsM), quantilesOf(risesM), undulationM}
}

// followGround reports whether the heights are far more likely to be roof elevations than towers: hardly any is below
// the ground, and the rise above it is that of an ordinary building. A larger sample needs less evidence.
func (s *heightStatistics) followGround() bool {
	const (
		// On ground of this elevation, no building is as tall as the elevation.
		highlandM = 400
		// Otherwise the ground must be at least this high, and this many times the rise.
		minGroundM, minTimes         = 40, 3
		minTownGroundM, minTownTimes = 25, 1.5
	)
	groundM := s.groundsM.median
	riseM := s.risesM.median
	if s.risesM.low < -toleranceM {
		return false
	}
	if groundM >= highlandM || groundM >= max(minGroundM, minTimes*riseM) {
		return true
	}
	// On a slope, roof elevations climb with the ground.
	spreadM := s.heightsM.high - s.heightsM.low
	climbs := spreadM > 4*toleranceM && s.risesM.high-s.risesM.low < spreadM/2
	return s.count >= minSample && (climbs || groundM >= max(minTownGroundM, minTownTimes*riseM))
}

// areTooTall reports whether the heights cannot be those of buildings, even if the terrain is known only roughly.
func (s *heightStatistics) areTooTall(ground *Ground) bool {
	const (
		// No town's lowest buildings are this tall.
		skyscraperM = 350
		towerM      = 100
	)
	isTown := s.count >= minSample
	if isTown && s.heightsM.low >= skyscraperM {
		return true
	}
	groundM := s.groundsM.median
	isNearGround := math.Abs(s.risesM.median) < groundM/2
	isCoarse := ground != nil && ground.IsCoarse
	return isNearGround && (s.heightsM.low >= skyscraperM || isCoarse && isTown && s.heightsM.low >= towerM)
}

// checkAboveGround fails if the user gave no datum, and the heights seem to be above sea level instead of the ground.
func (t *Table) checkAboveGround(ground *Ground) error {
	if t.options.Vertical.Datum != "" {
		return nil
	}
	s := sampleHeights(t.entries, ground, func(e *entry) (*scene.Footprint, float64) {
		if e.Guessed {
			return nil, 0
		}
		return &e.Footprint, e.HeightM
	})
	if s == nil {
		return nil
	}
	// The coarse global terrain is too rough to compare with only a few buildings.
	isComparable := ground != nil && (!ground.IsCoarse || s.count >= minSample)
	if isComparable && s.followGround() || s.areTooTall(ground) || t.followGroundColumn() {
		return fmt.Errorf("its heights, about %.0f m, look like roofs above the sea: add #heights=sea-level, "+
			"#heights=ellipsoid or #heights=ground", s.heightsM.median)
	}
	return nil
}

// followGroundColumn reports whether most heights are a little more than the ground elevation in the file's own column.
func (t *Table) followGroundColumn() bool {
	const minGroundM = 10
	following := t.count(func(e *entry) bool {
		return !e.Guessed && e.groundM >= minGroundM && e.HeightM > e.groundM && e.HeightM < 2*e.groundM
	})
	return 10*following > 8*t.count(isMeasured)
}

// checkAboveSea fails unless the roofs that are given above sea level are at a plausible height over the terrain.
func checkAboveSea(list []scene.Footprint, ground *Ground) error {
	s := sampleHeights(list, ground, func(f *scene.Footprint) (*scene.Footprint, float64) {
		if !f.AboveSea {
			return nil, 0
		}
		return f, f.HeightM
	})
	switch {
	case s == nil:
		return nil
	case ground == nil || ground.IsCoarse && s.groundsM.median > coastM:
		return errors.New("its heights count from the sea, and the ground under it is not known well enough: " +
			"give --terrain or --online, or add #heights=ground if they count from that")
	case s.risesM.median < -toleranceM:
		return fmt.Errorf("its roofs, about %.0f m above the sea, lie under ground of %.0f m: "+
			"check #heights= and #offset=", s.heightsM.median, s.groundsM.median)
	case s.risesM.median > tallestBuildingM:
		return fmt.Errorf("its roofs lie about %.0f m above the ground: check #unit= and --terrain", s.risesM.median)
	}
	return nil
}

const tallestBuildingM = 850
