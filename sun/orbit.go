package sun

import "math"

// The largest terms of the Earth's heliocentric longitude in VSOP87
// (Bretagnon and Francou 1988), one list for each power of time.
var longitudeSeries = [...][]struct{ amplitude, phase, frequency float64 }{
	{
		{175347046, 0, 0},
		{3341656, 4.6692568, 6283.07585},
		{34894, 4.6261, 12566.1517},
		{3497, 2.7441, 5753.3849},
		{3418, 2.8289, 3.5231},
		{3136, 3.6277, 77713.7715},
		{2676, 4.4181, 7860.4194},
		{2343, 6.1352, 3930.2097},
		{1324, 0.7425, 11506.7698},
		{1273, 2.0371, 529.691},
		{1199, 1.1096, 1577.3435},
		{990, 5.233, 5884.927},
		{902, 2.045, 26.298},
		{857, 3.508, 398.149},
		{780, 1.179, 5223.694},
		{753, 2.533, 5507.553},
		{505, 4.583, 18849.228},
		{492, 4.205, 775.523},
		{357, 2.92, 0.067},
		{317, 5.849, 11790.629},
		{284, 1.899, 796.298},
		{271, 0.315, 10977.079},
		{243, 0.345, 5486.778},
	},
	{{628331966747, 0, 0}, {206059, 2.678235, 6283.07585}, {4303, 2.6351, 12566.1517}},
	{{52919, 0, 0}, {8720, 1.0721, 6283.0758}},
}

// earthLongitude returns radians, for Julian millennia since J2000.
func earthLongitude(millennia float64) float64 {
	sum, power := 0.0, 1.0
	for _, terms := range longitudeSeries {
		for _, term := range terms {
			sum += power * term.amplitude * math.Cos(term.phase+term.frequency*millennia)
		}
		power *= millennia
	}
	return math.Mod(sum/1e8, 2*math.Pi)
}
