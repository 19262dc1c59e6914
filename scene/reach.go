package scene

const (
	// MinReachM is the distance to which every building casts, however low it is.
	MinReachM = 2000
	// MaxReachM is where a tower 87 m wide looks a quarter of a degree wide. Few are wider.
	MaxReachM = 20_000
	// reachPerHeight is where a building looks a quarter of a degree tall.
	reachPerHeight = 230
)

// ReachM returns how far a building of some height casts, where not all buildings can be loaded: with a worldwide
// source, and in an export. From farther off it looks smaller than the quarter of a degree that the sun moves in a
// minute, which is what studies resolve.
func ReachM(heightM float64) float64 {
	return min(max(reachPerHeight*heightM, MinReachM), MaxReachM)
}
