"""The table: lockstep among peers. Internal: nothing here is a promise to other programs."""
