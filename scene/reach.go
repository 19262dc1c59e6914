package scene

const (
	// MinReachM is as far as any building casts, however low it is.
	MinReachM = 2000
	// MaxReachM is where a tower 87 m wide looks a quarter of a degree wide. Few are wider.
	MaxReachM = 20_000
	// reachPerHeight is where a building looks a quarter of a degree tall.
	reachPerHeight = 230
)

// ReachM is how far buildings up to some height cast where they cannot all be had: from a worldwide source, and in
// an export. Farther off, one looks smaller than the sun's way in a minute, which is what the studies resolve.
func ReachM(heightM float64) float64 {
	return min(max(reachPerHeight*heightM, MinReachM), MaxReachM)
}
