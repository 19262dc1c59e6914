package shadows

import "math"

const (
	// BlendShare is the last part of a cascade's view depth, over which it blends into the next.
	BlendShare = 0.1

	// Nothing nearer than this is worth a cascade of its own.
	minDepthM = 3.0
	// A cascade is added for each such factor between the nearest and farthest receiver.
	cascadeRatio = 2.6
	// A cascade that spans more than this factor has texels wider than its nearest pixels.
	maxRatio = 3.6
)

// Splits appends the view depth at which each cascade ends.
func Splits(depths Range, settings *Settings, splitsM []float64) []float64 {
	switch {
	case settings.Technique.Descriptor().Layout == OneMap:
	case settings.Splits == Explicit:
		for _, splitM := range settings.DistancesM {
			if splitM > 0 && splitM < depths.High {
				splitsM = append(splitsM, splitM)
			}
		}
	case settings.Splits == Auto:
		// The blend's uniform part alone would stretch the first cascade over hundreds of metres.
		ratio := depths.High / depths.Low
		count := min(max(int(math.Ceil(math.Log(ratio)/math.Log(cascadeRatio))), 1), settings.Cascades)
		longest := max(maxRatio, math.Pow(ratio, 1/float64(count)))
		splitM := depths.Low
		for i := 1; i < count; i++ {
			splitM = min(blend(depths, settings.Lambda, i, count), splitM*longest)
			splitsM = append(splitsM, splitM)
		}
	default:
		lambda, _ := settings.SplitRule()
		for i := 1; i < settings.Cascades; i++ {
			splitsM = append(splitsM, blend(depths, lambda, i, settings.Cascades))
		}
	}
	return append(splitsM, depths.High)
}

var lambdas = map[Scheme]float64{Uniform: 0, Midway: 0.5, Logarithmic: 1}

// SplitRule returns the scheme's λ, and its limit on a cascade's ratio of far to near depth, or 0 for none.
func (s *Settings) SplitRule() (lambda, longest float64) {
	if lambda, named := lambdas[s.Splits]; named {
		return lambda, 0
	}
	if s.Splits == Auto {
		return s.Lambda, maxRatio
	}
	return s.Lambda, 0
}

// blend is the practical split scheme of Zhang et al. (2006).
func blend(depths Range, lambda float64, index, count int) float64 {
	share := float64(index) / float64(count)
	return lambda*depths.Low*math.Pow(depths.High/depths.Low, share) + (1-lambda)*(depths.Low+share*depths.Length())
}
