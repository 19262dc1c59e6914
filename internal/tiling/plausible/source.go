package plausible

import (
	"errors"
	"fmt"
	"math"

	"gnomon/internal/tiling/vertical"
)

const (
	// A correct source matches the one beneath on at least this share of its samples. The rest may be roofs, trees or a
	// new pit.
	matchingShare = 0.2
	// Another interpretation is suggested if its residual is this many times smaller.
	betterFit = 4
)

// checkAgainstSource takes samples that lie over an earlier source.
func checkAgainstSource(samples []Sample, doubts Doubts) error {
	residualM := func(read interpretation) float64 {
		return quantile(samples, matchingShare, func(s Sample) float64 { return math.Abs(read(s) - s.BeneathM) })
	}
	cellM := median(samples, func(s Sample) float64 { return s.BeneathCellM })
	toleranceM := 2.5 + cellM/20
	asGivenM := residualM(height)
	if doubts.Unit && doubts.CRSInFeet && residualM(inFeet) < toleranceM+betterFit*asGivenM {
		return errors.New(askCRSUnit)
	}
	if asGivenM <= toleranceM {
		return nil
	}
	ask := func(question string) error {
		beneathM := median(samples, func(s Sample) float64 { return s.BeneathM })
		return fmt.Errorf("its heights are about %.0f where the source beneath it has %.0f m: %s",
			median(samples, height), beneathM, question)
	}
	best := ""
	bestM := asGivenM / betterFit
	for _, other := range []struct {
		possible bool
		read     interpretation
		question string
	}{
		{doubts.TerrainRGB, asGSI, askEncoding},
		{doubts.TerrainRGB, asZeroBase, askEncoding},
		{doubts.Unit, inFeet, askUnit},
		{doubts.Unit && doubts.Datum, func(s Sample) float64 { return inFeet(s) - s.UndulationM }, askUnit},
		{doubts.Datum, ellipsoidal, askEllipsoid},
		{doubts.Datum, func(s Sample) float64 { return s.HeightM + s.BeneathM }, askGround},
		{doubts.Datum, func(s Sample) float64 { return s.HeightM + s.UndulationM },
			"add #heights=ellipsoid to that one's name if it counts from the ellipsoid, " +
				"or #heights=sea-level to this one's"},
		{doubts.Unit, func(s Sample) float64 { return s.HeightM + s.BeneathM - s.BeneathM*vertical.FootM },
			"add #unit=ft to that one's name if it is in feet, or #unit=m to this one's"},
	} {
		otherM := residualM(other.read)
		if other.possible && otherM < bestM {
			best = other.question
			bestM = otherM
		}
	}
	if best != "" {
		return ask(best)
	}
	// A real pit or gorge has a rim that meets the ground round it.
	const minPitM = 25
	rimM := quantile(samples, 1, func(s Sample) float64 { return s.HeightM - s.BeneathM })
	if doubts.Datum && rimM < -minPitM-cellM/2 {
		return ask("add #offset=METRES to its name if they count from a local datum" + orSeaLevel)
	}
	return nil
}
