package shadows

import (
	"math"

	"gnomon/globe"
)

const (
	// MostCascades is the upper limit of Settings.Cascades.
	MostCascades = globe.MostMembers
	// SeamShare is the last part of a cascade's depth, over which it fades into the next.
	SeamShare = 0.1

	// Nothing nearer than this is worth a cascade of its own.
	closestM = 3.0
	// A cascade is added for each such factor between the nearest and farthest receiver.
	cascadeRatio = 2.6
	// A cascade that spans more than this factor has texels wider than its nearest pixels.
	longestRatio = 3.6
)

// Settings are the choices that users have.
type Settings struct {
	// Cascades is the most that may be used, from 1. A shallow view uses fewer.
	Cascades int
	// MapSize is the side of each cascade's map in texels.
	MapSize int
	// Lambda blends uniform (0) and logarithmic (1) splits.
	Lambda float64
}

// DefaultSettings keeps texels near the size of pixels from eye level to orbit.
func DefaultSettings() Settings {
	return Settings{Cascades: MostCascades, MapSize: 2048, Lambda: 0.9}
}

// Splits appends the depth at which each cascade ends: the blend of Zhang et al.
// (2006), cut short near the eye, where the blend's uniform part alone would
// stretch the first cascade over hundreds of metres.
func Splits(depths Range, settings Settings, splitsM []float64) []float64 {
	ratio := depths.High / depths.Low
	count := min(max(int(math.Ceil(math.Log(ratio)/math.Log(cascadeRatio))), 1), settings.Cascades)
	longest := max(longestRatio, math.Pow(ratio, 1/float64(count)))
	splitM := depths.Low
	for i := 1; i < count; i++ {
		share := float64(i) / float64(count)
		logarithmicM, uniformM := depths.Low*math.Pow(ratio, share), depths.Low+share*depths.Length()
		splitM = min(settings.Lambda*logarithmicM+(1-settings.Lambda)*uniformM, splitM*longest)
		splitsM = append(splitsM, splitM)
	}
	return append(splitsM, depths.High)
}
