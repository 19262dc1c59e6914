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
	default:
		lambda, longest := settings.SplitRule()
		count := settings.Cascades
		ratio := depths.High / depths.Low
		if settings.Splits == Auto {
			count = min(max(int(math.Ceil(math.Log(ratio)/math.Log(cascadeRatio))), 1), count)
		}
		// The blend's uniform part alone would stretch the first cascade over hundreds of metres.
		longest = max(longest, math.Pow(ratio, 1/float64(count)))
		splitM := depths.Low
		for i := 1; i < count; i++ {
			// This is the practical split scheme of Zhang et al. (2006).
			share := float64(i) / float64(count)
			blendM := lambda*depths.Low*math.Pow(ratio, share) + (1-lambda)*(depths.Low+share*depths.Length())
			splitM = min(blendM, splitM*longest)
			splitsM = append(splitsM, splitM)
		}
	}
	return append(splitsM, depths.High)
}

var lambdas = map[Scheme]float64{Uniform: 0, Midway: 0.5, Logarithmic: 1}

// SplitRule returns the scheme's λ, and the ratio of far to near depth that it shortens a cascade to where it can.
func (s *Settings) SplitRule() (lambda, longest float64) {
	if s.Splits == Auto {
		return s.Lambda, maxRatio
	}
	lambda, named := lambdas[s.Splits]
	if !named {
		lambda = s.Lambda
	}
	return lambda, 1e9
}
