// Package plausible judges whether a source's heights can be metres above the sea, by the ground that is known there.
// It only ever asks: each of its errors names the option that settles the matter.
package plausible

import (
	"slices"

	"gnomon/internal/tiling/coast"
)

// Sample is one height of a source, as it would be used, and what else is known of its place.
type Sample struct {
	Lon, Lat, HeightM float64
	// Slope is the rise over the run, the steepest way.
	Slope float64
	// IsOnPlane says that all of its tile has one height.
	IsOnPlane bool
	// UndulationM is the geoid's height above the ellipsoid.
	UndulationM float64
	Zone        coast.Zone
	Earth       Earth
	// BeneathM is the height of an earlier source, whose cells are BeneathCellM wide. That is 0 if there is none.
	BeneathM, BeneathCellM float64
}

// Earth is the coarse globe's height at a place, and its range within about 20 km.
type Earth struct {
	HeightM, LowM, HighM float64
}

// Doubts says what is left unstated of a source, and so may be asked about.
type Doubts struct {
	Unit, Datum bool
	// PlanInFeet says that its CRS is in feet, which makes heights in feet likely.
	PlanInFeet bool
	// Packed says that its heights are colours, and TerrainRGB that those were only guessed to be in that encoding.
	Packed, TerrainRGB bool
}

// minSamples is the fewest over an earlier source that it is judged by.
const minSamples = 10

// Check returns an error if the heights cannot be right, or if another reading of them fits far better.
func Check(samples []Sample, doubts Doubts) error {
	if len(samples) == 0 {
		return nil
	}
	if err := checkDepth(samples, doubts); err != nil {
		return err
	}
	// Sources differ over the sea, where one may have its floor.
	overSource := where(samples, func(s Sample) bool { return s.BeneathCellM > 0 && s.Zone != coast.Offshore })
	if len(overSource) >= minSamples {
		return checkAgainstSource(overSource, doubts)
	}
	return checkAgainstEarth(samples, doubts)
}

// PadsWithZero reports whether a source has exact zeros on high ground, beside heights that are right for it.
func PadsWithZero(samples []Sample) bool {
	const highGroundM = 100
	zeros := where(samples, func(s Sample) bool { return s.HeightM == 0 })
	rest := where(samples, func(s Sample) bool { return s.HeightM != 0 })
	if len(zeros) == 0 || len(rest) == 0 {
		return false
	}
	return quantile(zeros, 0, func(s Sample) float64 { return s.Earth.HeightM }) > highGroundM &&
		quantile(rest, 0.1, height) > highGroundM
}

func height(s Sample) float64 { return s.HeightM }

func where(samples []Sample, wanted func(Sample) bool) []Sample {
	return slices.DeleteFunc(slices.Clone(samples), func(s Sample) bool { return !wanted(s) })
}

// quantile returns the value that a share of the samples lie under.
func quantile(samples []Sample, share float64, value func(Sample) float64) float64 {
	values := make([]float64, len(samples))
	for i, sample := range samples {
		values[i] = value(sample)
	}
	slices.Sort(values)
	return values[int(share*float64(len(values)-1))]
}

func median(samples []Sample, value func(Sample) float64) float64 {
	return quantile(samples, 0.5, value)
}
