"""Pictures of a maze. `scene` checks what is to be drawn, and each kind of picture is a module that reads a scene."""
