package server

import "net/http"

// slots bounds the requests of one kind that are under way.
type slots chan struct{}

// admit takes a slot, or else refuses the request at once.
func (s slots) admit(w http.ResponseWriter, r *http.Request) bool {
	select {
	case s <- struct{}{}:
		return true
	default:
		refuse(w, r, errBusy)
		return false
	}
}

func (s slots) release() { <-s }
