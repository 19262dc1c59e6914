package scene

// ShadowMode says whether something casts shadows, and whether it receives them.
type ShadowMode string

// The shadow modes.
const (
	CastAndReceive ShadowMode = "both"
	CastOnly       ShadowMode = "cast"
	ReceiveOnly    ShadowMode = "receive"
	NoShadows      ShadowMode = "none"
)

// Casts reports whether the thing blocks light.
func (m ShadowMode) Casts() bool { return m == CastAndReceive || m == CastOnly }

// Receives reports whether shadows fall on the thing.
func (m ShadowMode) Receives() bool { return m == CastAndReceive || m == ReceiveOnly }
