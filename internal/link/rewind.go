package link

import "github.com/gamepool/gamepool/internal/finish"

// Snapshot is one pool's saved state, in the steps that let a manager save or
// restore all of its pools or none. Each method takes the pool's lock itself,
// except for Ready and Commit.
type Snapshot interface {
	// Save needs Pool.BeginSave.
	Save() error

	// Begin refuses, or claims the pool until End.
	Begin() error
	// Rebuild runs OnCreate for the uses whose objects are gone. It changes no use.
	Rebuild() error
	// Lock and Unlock are the pool's.
	Lock()
	Unlock()
	// Ready refuses if a hook or another goroutine has undone Rebuild's work.
	Ready() error
	// Commit brings the uses back. It runs no user code, and cannot fail.
	Commit()
	// Fill runs Copy.
	Fill()
	// End gives the claim back, and destroys the idle objects above Max.
	End()
}

// Restore restores every one of parts, or changes the uses of none.
func Restore(parts []Snapshot) error {
	begun := 0
	defer func() { finish.Each(parts[:begun], Snapshot.End) }()
	for ; begun < len(parts); begun++ {
		if err := parts[begun].Begin(); err != nil {
			return err
		}
	}
	for _, part := range parts {
		if err := part.Rebuild(); err != nil {
			return err
		}
	}
	if err := commit(parts); err != nil {
		return err
	}
	for _, part := range parts {
		part.Fill()
	}
	return nil
}

// commit is the one place that holds several pools' locks. Begin lets only one
// caller claim a pool, so two of them never wait for each other.
func commit(parts []Snapshot) error {
	for _, part := range parts {
		part.Lock()
	}
	defer func() {
		for _, part := range parts {
			part.Unlock()
		}
	}()
	for _, part := range parts {
		if err := part.Ready(); err != nil {
			return err
		}
	}
	for _, part := range parts {
		part.Commit()
	}
	return nil
}
