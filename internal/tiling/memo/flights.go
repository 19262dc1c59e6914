package memo

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync"
)

// Flights lets concurrent callers with the same key share one computation, as package singleflight does, but with
// cancellation. The zero value is ready.
type Flights[K comparable, V any] struct {
	lock    sync.Mutex
	running map[K]*flight[V]
}

type flight[V any] struct {
	waiters int // under the lock of Flights
	cancel  context.CancelFunc

	// The rest may be read once done is closed.
	done     chan struct{}
	value    V
	err      error
	panicked string
}

// Do returns the result of compute, or of the call with that key that is under way. The computation is cancelled only
// when every caller has left, so none gets another's cancellation. The last to leave waits for it to stop, so that a
// limit on callers is also a limit on work.
func (f *Flights[K, V]) Do(ctx context.Context, key K, compute func(context.Context) (V, error)) (V, error) {
	var none V
	if ctx.Err() != nil {
		return none, ctx.Err()
	}
	joined := f.join(ctx, key, compute)
	select {
	case <-joined.done:
		if joined.panicked != "" {
			panic(joined.panicked)
		}
		return joined.value, joined.err
	case <-ctx.Done():
		if f.leave(key, joined) {
			joined.cancel()
			<-joined.done
		}
		return none, ctx.Err()
	}
}

func (f *Flights[K, V]) join(ctx context.Context, key K, compute func(context.Context) (V, error)) *flight[V] {
	f.lock.Lock()
	defer f.lock.Unlock()
	if f.running == nil {
		f.running = map[K]*flight[V]{}
	}
	if f.running[key] == nil {
		ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
		f.running[key] = &flight[V]{cancel: cancel, done: make(chan struct{})}
		go f.run(ctx, key, f.running[key], compute)
	}
	f.running[key].waiters++
	return f.running[key]
}

func (f *Flights[K, V]) run(ctx context.Context, key K, own *flight[V], compute func(context.Context) (V, error)) {
	defer func() {
		// A panic goes to the callers, where an HTTP server survives it.
		if cause := recover(); cause != nil {
			own.panicked = fmt.Sprintf("%v\n%s", cause, debug.Stack())
		}
		f.lock.Lock()
		f.forget(key, own)
		f.lock.Unlock()
		own.cancel()
		close(own.done)
	}()
	own.value, own.err = compute(ctx)
}

// leave reports whether the caller was the last. A later caller then starts a new computation.
func (f *Flights[K, V]) leave(key K, joined *flight[V]) bool {
	f.lock.Lock()
	defer f.lock.Unlock()
	joined.waiters--
	if joined.waiters == 0 {
		f.forget(key, joined)
	}
	return joined.waiters == 0
}

func (f *Flights[K, V]) forget(key K, old *flight[V]) {
	if f.running[key] == old {
		delete(f.running, key)
	}
}
