package plausible

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gnomon/internal/tiling/coast"
)

// checkDepth refuses a source that is mostly lower than any land, or any sea so near to land.
func checkDepth(samples []Sample, doubts Doubts) error {
	lowestM := [...]float64{coast.Inland: -450, coast.CoastalLand: -3000, coast.CoastalSea: -3000, coast.Offshore: -8500}
	tooDeep := where(samples, func(s Sample) bool { return s.HeightM < lowestM[s.Zone] })
	if 2*len(tooDeep) <= len(samples) || !doubts.Datum && !doubts.Packed {
		return nil
	}
	question := "add #nodata=VALUE or #offset=METRES to its name, or #heights=sea-level if they are right"
	if doubts.Packed {
		question = askEncoding
	}
	return fmt.Errorf("its heights are about %.0f m, which is lower than any ground there: %s", median(tooDeep, height), question)
}

// A reading fits the coarse Earth within so many of its likely errors, and is ruled out beyond so many.
const (
	fittingErrors = 2
	// Where maps are in feet, a summit that towers over its coarse cell is rarer than a file in them. Elsewhere it is not.
	misfitErrors, misfitErrorsWhereMetric = 3.5, 5.5
)

// steepestLand is a slope of 50°. Hardly any land is mostly steeper, but hills in feet seem so.
const steepestLand = 1.2

func slope(s Sample) float64 { return s.Slope }

// checkAgainstEarth has only cells of 10 km to go by, which miss a gorge or a summit by as much as the land is rough.
func checkAgainstEarth(samples []Sample, doubts Doubts) error {
	steadying := math.Sqrt(float64(min(coarseCellsUnder(samples), 9)))
	// The coarse Earth has the sea, and land below it, at 0.
	errorsOff := func(read reading) float64 {
		return steadying * math.Abs(median(samples, func(s Sample) float64 {
			return (max(read(s), 0) - s.Earth.HeightM) / (40 + (s.Earth.HighM-s.Earth.LowM)/2)
		}))
	}
	ask := func(question string) error {
		earthM := median(samples, func(s Sample) float64 { return s.Earth.HeightM })
		return fmt.Errorf("its heights are about %.0f where the land is at about %.0f m: %s", median(samples, height), earthM, question)
	}
	asGiven, feet := errorsOff(height), errorsOff(inFeet)
	misfit := misfitErrorsWhereMetric
	inNorthAmerica := samples[0].Lon < -60 && samples[0].Lat > 17
	if inNorthAmerica {
		misfit = misfitErrors
	}
	switch {
	case doubts.TerrainRGB && asGiven > misfitErrors && errorsOff(asGSI) < fittingErrors && median(samples, asGSI) > 0:
		return ask(askEncoding)
	case doubts.Unit && doubts.PlanInFeet && (asGiven > fittingErrors || feet < misfitErrors):
		return errors.New(askPlanUnit)
	case doubts.Unit && asGiven > misfit && feet < max(fittingErrors, asGiven/betterFit/2):
		return ask(askUnit)
	case doubts.Unit && asGiven > fittingErrors && feet < asGiven/2 && median(samples, slope) > steepestLand:
		return ask(askUnit)
	case doubts.Unit && inNorthAmerica && feet < min(fittingErrors, asGiven/2) && isPlainOverSummits(samples):
		return ask(askUnit)
	case doubts.Datum && countsFromGround(samples):
		return ask(askGround)
	case doubts.Datum && sunkByGeoid(samples):
		return ask(askEllipsoid)
	}
	return nil
}

// isPlainOverSummits looks for gentle ground that is higher than all the land about, as a valley's floor in feet is.
func isPlainOverSummits(samples []Sample) bool {
	const plainSlope, clearM = 0.1, 250
	overSummitsM := median(samples, func(s Sample) float64 { return s.HeightM - s.Earth.HighM })
	return overSummitsM > clearM && median(samples, slope) < plainSlope
}

// coarseCellsUnder counts the squares of 20 km that the samples fill. Over many, the coarse Earth's errors cancel.
func coarseCellsUnder(samples []Sample) int {
	const perDegree = 5
	cells := map[[2]int]bool{}
	for _, s := range samples {
		cells[[2]int{int((s.Lon - samples[0].Lon) * perDegree), int((s.Lat - samples[0].Lat) * perDegree)}] = true
	}
	return len(cells)
}

// countsFromGround looks for heights like those of roofs and trees, far under all the land about.
func countsFromGround(samples []Sample) bool {
	const usualRoofM, bareM = 60, 1.5
	// Where such a model is bare, it is zero. Any other plane is level ground, made to stand a model on.
	if !slices.ContainsFunc(samples, func(s Sample) bool { return !s.IsOnPlane || s.HeightM == 0 }) {
		return false
	}
	lowM := median(samples, func(s Sample) float64 { return s.Earth.LowM })
	if quantile(samples, 0.05, height) < -bareM || quantile(samples, 0.8, height) > usualRoofM {
		return false
	}
	// Inland, only the ground of such a model is level at zero.
	bare := where(samples, func(s Sample) bool { return math.Abs(s.HeightM) < bareM && s.Zone == coast.Inland })
	return lowM > 25 && 10*len(bare) > len(samples) || lowM > 250
}

// sunkByGeoid looks for low land that lies under sea level by just the geoid's depth. The coarse Earth is 0 in a true depression.
func sunkByGeoid(samples []Sample) bool {
	const lowestPolderM, lowestShoreM = -8, -3
	onLand := where(samples, func(s Sample) bool { return !s.Zone.IsSea() && (s.Zone.IsCoastal() || s.Earth.LowM > 0) })
	return 2*len(onLand) > len(samples) && median(onLand, height) < lowestPolderM && quantile(onLand, 0.05, ellipsoidal) > lowestShoreM
}
