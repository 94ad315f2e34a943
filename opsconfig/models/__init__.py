from opsconfig.models.bundles import AgentBundle, PersonaVersion
from opsconfig.models.releases import Change, Checkpoint, DeviceGroup, Release

__all__ = ["AgentBundle", "Change", "Checkpoint", "DeviceGroup", "PersonaVersion", "Release"]
