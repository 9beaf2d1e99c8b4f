// Who keeps a service running, and who fails when it dies.
import type { Failure } from '../base/api';
import type { Scope } from './scope';
import type { Audience, Service } from './service';

/** Keeps services running: for a top-level call, or for a service that needs them. */
export class Lease {
  readonly #services = new Set<Service>();

  take(service: Service, audience?: Audience): void {
    this.#services.add(service);
    service.join(this, audience);
  }

  /** Lets go of the latest first. Resolves to the first failure of their `finally` steps. */
  async end(): Promise<Failure | undefined> {
    let failure: Failure | undefined;
    for (const service of [...this.#services].reverse()) {
      const own = await service.leave(this);
      failure ??= own;
    }
    return failure;
  }
}

/** Work that relies on some services until it is done. */
export class Dependant {
  readonly services = new Set<Service>();
  hasLostOne = false;
  readonly #watches: (() => void)[] = [];

  constructor(
    private readonly scope: Scope,
    readonly lease: Lease,
  ) {}

  relyOn(services: Iterable<Service>): void {
    for (const service of services) {
      if (this.services.has(service)) continue;
      this.services.add(service);
      this.lease.take(service);
      this.#watches.push(
        service.onLoss((loss) => {
          this.hasLostOne = true;
          this.scope.fail(loss);
          // Even under --keep-going, since it cannot finish without the service.
          this.scope.stop();
        }),
      );
    }
  }

  done(): void {
    for (const stopWatching of this.#watches.splice(0)) stopWatching();
  }
}
